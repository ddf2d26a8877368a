#include <fmt/format.h>

#include <algorithm>

#include "convert/import/vendor_json.hpp"
#include "convert/intel/json_files.hpp"
#include "convert/intel/translator.hpp"
#include "convert/sheet/export.hpp"

namespace pmetric::intel {
namespace {

using Value = VendorJson::Value;
constexpr auto member = VendorJson::member;
constexpr auto text = VendorJson::text;

bool isTma(const Value& metric) {
  return text(metric, "Category") == "TMA";
}

std::string perfNameOf(const Value& metric) {
  return isTma(metric) ? "tma_" + lower(text(metric, "MetricName")) : text(metric, "MetricName");
}

std::string scaleUnitOf(const std::string& unit) {
  if (unit.empty()) return "";
  return "1" + (unit == "percent"           ? "%"
                : unit == "per instruction" ? "per_instr"
                : unit == "per second"      ? "per_sec"
                : unit == "MB/sec"          ? "MB/s"
                                            : unit);
}

/// One spelling for the time-stamp counter lets perf open it once.
std::string withKernelTsc(std::string formula) {
  for (size_t at = formula.find("TSC"); at != std::string::npos; at = formula.find("TSC", at + 1)) {
    const auto isApart = [&](size_t next) {
      return next >= formula.size() || contains(" ()", formula.substr(next, 1));
    };
    if (isApart(at - 1) && isApart(at + 3)) formula.replace(at, 3, "msr@tsc@");
  }
  return formula;
}

class MetricReader {
 public:
  MetricReader(Model& model, const Input& input, const std::string& unit)
      : model_(model), unit_(unit), json_(input.files, input.path, input.options), translator_(model, unit) {}

  void read(bool withTma) {
    model_.cpu.sources.push_back(json_.source);
    std::set<std::string> present;
    for (const DraftEntry& entry : model_.metrics()) present.insert(lower(entry.get("MetricName")));
    for (const Value& metric : member(json_.root, "Metrics")) {
      const Origin origin = json_.seek(text(metric, "MetricName"));
      if ((isTma(metric) && !withTma) || present.contains(lower(perfNameOf(metric)))) continue;
      try {
        addMetric(metric, origin);
      } catch (const Untranslatable& error) {
        model_.cpu.skip(error.severity, json_.valueOf("Formula"), perfNameOf(metric), error.what());
      }
    }
    for (const Pending& pending : thresholds_) {
      try {
        model_.metrics()[pending.index].set(
            "MetricThreshold", translator_.text(thresholdOf(*pending.threshold)), pending.origin);
      } catch (const Untranslatable& error) {
        model_.cpu.skip(error.severity, pending.origin, model_.metrics()[pending.index].get("MetricName"),
                        fmt::format("in its threshold {}", error.what()));
      }
    }
  }

 private:
  struct Pending {
    size_t index;
    const Value* threshold;
    Origin origin;
  };
  struct Converted {
    std::string name;
    /// Whether a factor of 100 went from its formula into its ScaleUnit.
    bool isFraction = false;
  };

  NodeId constantOf(const std::string& name, const Value& metric) {
    // Where the sheets have TSC, these formulas have this constant: they mean the ticks of the whole run.
    if (name == "SYSTEM_TSC_FREQ" && isTma(metric)) return translator_.event("TSC");
    if (name == "CHAS_PER_SOCKET") {
      for (const Value& event : member(metric, "Events")) {
        const std::string own = text(event, "Name");
        if (own.starts_with("UNC_CHA") && !contains(own, ":"))
          return translator_.symbol(Op::SourceCount, own);
      }
    }
    if (const NodeId known = translator_.builtIn(name); known != noNode) return known;
    if (name.empty() || !isDigit(name[0]))
      throw Untranslatable(fmt::format("perf has nothing for the constant {}", name));
    return translator_.translate(name, [](const std::string&) { return noNode; });
  }

  NodeId lookUp(const std::string& word, const Value& metric) {
    const std::string alias = word.substr(0, word.find('['));
    for (const Value& event : member(metric, "Events")) {
      if (text(event, "Alias") == alias)
        return translator_.event(text(event, "Name") + word.substr(alias.size()));
    }
    for (const Value& constant : member(metric, "Constants")) {
      if (text(constant, "Alias") == alias) return constantOf(text(constant, "Name"), metric);
    }
    return constantOf(word, metric);
  }

  /// A formula that starts with `100 *` without that factor, or noNode.
  NodeId withoutHundred(NodeId id) {
    std::vector<Node> spine;
    for (; translator_[id].op == Op::Multiply || translator_[id].op == Op::Divide;
         id = translator_[id].left())
      spine.push_back(translator_[id]);
    if (spine.empty() || !translator_[id].is(100)) return noNode;
    NodeId rest = translator_.number(1);
    for (; !spine.empty(); spine.pop_back())
      rest = translator_.add(spine.back().op, rest, spine.back().right());
    return rest;
  }

  void addMetric(const Value& metric, const Origin& origin) {
    const std::string unit = text(metric, "UnitOfMeasure");
    const NodeId whole = translator_.translate(text(metric, "Formula"),
                                               [&](const std::string& word) { return lookUp(word, metric); });
    // As in the sheets, only the nodes of the tree are fractions; a bottleneck runs from 0 to 100.
    const bool isNode = isTma(metric) && unit == "percent" &&
                        !text(metric, "MetricName").starts_with("Info_") &&
                        !text(metric, "MetricName").starts_with("Bottleneck_");
    const NodeId fraction = unit == "percent" && (isNode || !isTma(metric)) ? withoutHundred(whole) : noNode;
    DraftEntry entry{origin,
                     {{"MetricName", perfNameOf(metric)},
                      {"Unit", unit_},
                      {"ScaleUnit", fraction != noNode ? "100%" : scaleUnitOf(unit)}}};
    entry.set("MetricExpr", translator_.text(fraction != noNode ? fraction : whole),
              json_.valueOf("Formula"));
    describe(entry, text(metric, "BriefDescription"));
    const Value& threshold = member(metric, "Threshold");
    std::set<std::string> groups;
    addGroups(groups, text(metric, "MetricGroup") + ";" + text(threshold, "ThresholdIssues"));
    std::erase_if(groups,
                  [](const std::string& group) { return group.starts_with('~') || group.starts_with('#'); });
    const std::string parent = text(metric, "ParentCategory");
    if (isNode)
      placeInTree(entry, groups, model_, parseInteger(text(metric, "Level")).value_or(1),
                  parent.empty() ? "" : "tma_" + lower(parent));
    entry.values["MetricGroup"] = fmt::format("{}", fmt::join(groups, ";"));
    byLegacyName_[text(metric, "LegacyName")] = {perfNameOf(metric), fraction != noNode};
    if (!text(threshold, "Formula").empty())
      thresholds_.push_back({model_.metrics().size(), &threshold, json_.valueOf("Threshold")});
    model_.metrics().push_back(std::move(entry));
  }

  /// Aliases stand for percentages. Thresholds that are written in legacy names have their bounds as
  /// fractions.
  NodeId thresholdOf(const Value& threshold) {
    std::string formula = text(threshold, "Formula");
    std::map<std::string, std::string> aliases;
    for (const Value& item : member(threshold, "ThresholdMetrics"))
      aliases[text(item, "Alias")] = text(item, "Value");
    const bool boundsArePercent = !aliases.empty();
    for (auto legacy = byLegacyName_.rbegin(); !boundsArePercent && legacy != byLegacyName_.rend();
         ++legacy) {
      const std::string alias = fmt::format("m{}", aliases.size());
      for (size_t at = 0;
           !legacy->first.empty() && (at = formula.find(legacy->first, at)) != std::string::npos;
           at += alias.size()) {
        formula.replace(at, legacy->first.size(), alias);
        aliases[alias] = legacy->first;
      }
    }
    return tidied(translator_.translate(
                      formula,
                      [&](const std::string& word) {
                        const auto found = byLegacyName_.find(aliases[word]);
                        if (found == byLegacyName_.end())
                          throw Untranslatable(fmt::format("'{}' is no metric that was converted",
                                                           aliases[word].empty() ? word : aliases[word]));
                        const NodeId name = translator_.symbol(Op::Name, found->second.name);
                        return found->second.isFraction && boundsArePercent
                                   ? translator_.add(Op::Multiply, translator_.number(100), name)
                                   : name;
                      }),
                  0);
  }

  /// `100 * m > 5` becomes `m > 0.05`.
  NodeId tidied(NodeId id, int depth) {
    const Node node = translator_[id];
    if (isLogic(node.op) && depth < 32)
      return translator_.add(node.op, tidied(node.left(), depth + 1), tidied(node.right(), depth + 1));
    const NodeId rest = isComparison(node.op) && translator_[node.right()].op == Op::Number
                            ? withoutHundred(node.left())
                            : noNode;
    return rest == noNode
               ? id
               : translator_.add(node.op, rest, translator_.number(translator_[node.right()].number / 100));
  }

  Model& model_;
  const std::string& unit_;
  VendorJson json_;
  Translator translator_;
  std::map<std::string, Converted> byLegacyName_;
  std::vector<Pending> thresholds_;
};

}  // namespace

void addMetrics(Model& model, const Input& input, const std::string& unit, bool withTma) {
  MetricReader(model, input, unit).read(withTma);
}

void addPerfMetrics(Model& model, const Input& input) {
  VendorJson json(input.files, input.path, input.options);
  model.cpu.sources.push_back(json.source);
  for (const Value& metric : json.root) {
    DraftEntry entry{json.seek(text(metric, "MetricName"))};
    for (const std::string_view key : split(metricKeys, ' '))
      entry.values[key] = text(metric, std::string(key).c_str());
    entry.values["MetricExpr"] = withKernelTsc(entry.values["MetricExpr"]);
    std::vector<DraftEntry>& metrics = model.metrics();
    const auto same = std::ranges::find(metrics, entry.get("MetricName"),
                                        [](const DraftEntry& one) { return one.get("MetricName"); });
    if (same == metrics.end()) metrics.push_back(std::move(entry));
  }
}

}  // namespace pmetric::intel

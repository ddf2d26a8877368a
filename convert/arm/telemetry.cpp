#include <fmt/format.h>

#include "convert/import/readers.hpp"
#include "convert/import/vendor_json.hpp"

namespace pmetric {
namespace {

using Value = VendorJson::Value;
constexpr auto member = VendorJson::member;
constexpr auto text = VendorJson::text;
/// This event only joins two counters into one.
constexpr uint64_t chainEvent = 0x1e;

std::vector<std::string> stringsIn(const Value& list) {
  std::vector<std::string> strings;
  for (const Value& item : list) {
    if (item.is_string()) strings.push_back(item);
  }
  return strings;
}

std::string scaleUnitOf(const std::string& name, const std::string& units) {
  static const Toml data = Toml::parse("convert/data/arm.toml",
#include "arm.inc"
  );
  for (const Toml& whole : data["percent_of"].members()) {
    if (units.starts_with("per ") && std::ranges::count(whole.texts(), name) > 0)
      return "100percent of " + whole.key();
  }
  return units.empty() ? "" : "1" + units;
}

class ArmReader {
 public:
  ArmReader(VendorJson json, const ImportOptions& options) : json_(std::move(json)), options_(options) {}

  DraftCpu read() {
    readProduct();
    readEvents();
    readGroups();
    readTree();
    readMetrics();
    cpu_.sources.push_back(json_.source);
    return std::move(cpu_);
  }

 private:
  void readProduct() {
    const Value& product = member(json_.root, "product_configuration");
    const auto number = [&](const char* key) { return parseInteger(text(product, key)); };
    if (!number("implementer") || !number("part_num"))
      throw Refusal(json_.source->path() +
                    ": product_configuration lacks the implementer and part_num of a CPU");
    const uint64_t variant = number("major_revision").value_or(0) & 0xfU;
    const uint64_t revision = number("minor_revision").value_or(0) & 0xfU;
    cpu_.architecture = "arm64";
    // Revisions of one core can have different formulas.
    cpu_.folder = "arm/" + fileNameFor(text(product, "product_name")) +
                  (variant + revision > 0 ? fmt::format("-r{}p{}", variant, revision) : "");
    cpu_.cpuids = {fmt::format("{:#018x}", *number("implementer") << 24U | variant << 20U | 0xf0000U |
                                               *number("part_num") << 4U | revision)};
  }

  bool isStandard(const std::string& name, std::optional<uint64_t> code) const {
    if (options_.standards == nullptr) return false;
    const auto found = options_.standards->standards.find(name);
    return found != options_.standards->standards.end() &&
           parseInteger(found->second->text(Key::EventCode)) == code;
  }

  void readEvents() {
    std::map<std::string, std::string> topics;
    for (const auto& [topic, group] : member(member(json_.root, "groups"), "function").items()) {
      for (const std::string& name : stringsIn(member(group, "events")))
        topics.emplace(name, fileNameFor(topic));
    }
    json_.seek("events", true);
    for (const auto& [name, event] : member(json_.root, "events").items()) {
      DraftEntry entry{json_.seek(name, true)};
      const auto code = parseInteger(text(event, "code"));
      const std::vector<std::string> accesses = stringsIn(member(event, "accesses"));
      if (code == chainEvent || (!accesses.empty() && std::ranges::count(accesses, "PMU") == 0)) {
        cpu_.skip(Severity::Note, entry.origin, name, "the PMU cannot count it");
        continue;
      }
      entry.values["PublicDescription"] = text(event, "description");
      if (isStandard(name, code)) {
        entry.values["ArchStdEvent"] = name;
      } else {
        entry.values.insert({{"EventName", name}, {"BriefDescription", text(event, "title")}});
        entry.set("EventCode", text(event, "code"), json_.valueOf("code"));
      }
      const std::string topic = topics.contains(name) && !listed("metrics metricgroups counter", topics[name])
                                    ? topics[name]
                                    : "other";
      cpu_.files[topic + ".json"].push_back(std::move(entry));
    }
  }

  void join(const std::string& metric, const std::string& group, const std::string& description) {
    if (std::ranges::count(groups_[metric], group) == 0) groups_[metric].push_back(group);
    cpu_.groupDescriptions.emplace(group, description);
  }

  void readGroups() {
    for (const auto& [name, group] : member(member(json_.root, "groups"), "metrics").items()) {
      for (const std::string& metric : stringsIn(member(group, "metrics")))
        join(metric, name.starts_with("Topdown_L") ? "TopdownL" + name.substr(9) : name,
             text(group, "description"));
    }
  }

  /// A node joins the group of its level and that of its parent, so that `perf stat -M` can walk down.
  void readTree() {
    const Value& tree =
        member(member(member(json_.root, "methodologies"), "topdown_methodology"), "decision_tree");
    std::map<std::string, std::vector<std::string>> children;
    for (const Value& node : member(tree, "metrics"))
      children[text(node, "name")] = stringsIn(member(node, "next_items"));
    std::deque<std::pair<std::string, int>> pending;
    for (const std::string& root : stringsIn(member(tree, "root_nodes"))) pending.emplace_back(root, 1);
    for (std::set<std::string> seen; !pending.empty(); pending.pop_front()) {
      const auto& [name, level] = pending.front();
      if (!seen.insert(name).second) continue;
      join(name, fmt::format("TopdownL{}", level), fmt::format("Level {} of the top-down tree", level));
      for (const std::string& child : children[name]) {
        if (!member(json_.root, "metrics").contains(child)) continue;
        join(child, name + "_group", "Where to look after " + name);
        pending.emplace_back(child, level + 1);
      }
    }
  }

  void readMetrics() {
    json_.seek("metrics", true);
    for (const auto& [name, metric] : member(json_.root, "metrics").items()) {
      DraftEntry entry{json_.seek(name, true),
                       {{"MetricName", name},
                        {"BriefDescription", text(metric, "description")},
                        {"MetricGroup", fmt::format("{}", fmt::join(groups_[name], ";"))}}};
      entry.set("MetricExpr", text(metric, "formula"), json_.valueOf("formula"));
      entry.set("ScaleUnit", scaleUnitOf(name, text(metric, "units")), json_.valueOf("units"));
      cpu_.files["metrics.json"].push_back(std::move(entry));
    }
  }

  VendorJson json_;
  const ImportOptions& options_;
  DraftCpu cpu_;
  std::map<std::string, std::vector<std::string>> groups_;
};

}  // namespace

DraftCpu readArm(const FileSystem& files, const Path& path, const ImportOptions& options) {
  return ArmReader(VendorJson(files, path, options), options).read();
}

}  // namespace pmetric

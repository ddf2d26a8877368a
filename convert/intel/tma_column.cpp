#include <fmt/format.h>

#include <algorithm>

#include "convert/intel/tma_sheet.hpp"
#include "convert/intel/translator.hpp"

namespace pmetric::intel {
namespace {

using Line = TmaSheet::Line;
constexpr size_t deepestReference = 200;

class ColumnReader {
 public:
  ColumnReader(const TmaSheet& sheet, const TmaSheet::Column& column, Model& model, const std::string& unit)
      : sheet_(sheet), column_(column), model_(model), unit_(unit), translator_(model, unit) {}

  void read() {
    for (const Row* row : sheet_.strays)
      model_.cpu.skip(Severity::Warning, row->cells[0].origin, "",
                      "the row has no name, or a key other than FE, BAD, BE, RET, Info, Bottleneck or Aux");
    std::vector<const Line*> converted;
    for (const Line& line : sheet_.lines) {
      if (line.kind == Line::Kind::Macro) continue;
      const Outcome& outcome = outcomeOf(line);
      if (outcome.node != noNode) converted.push_back(&line);
      if (outcome.node == noNode)
        model_.cpu.skip(outcome.severity, originOf(line), line.perfName, outcome.why);
      for (const std::string& issue : issuesOf(line)) {
        if (outcome.node != noNode) related_[issue].insert(line.perfName);
      }
    }
    for (const Line* line : converted) addMetric(*line);
  }

 private:
  struct Outcome {
    NodeId node = noNode;
    std::string why;
    Severity severity = Severity::Note;
    bool open = false;
    bool applies = true;
  };

  const Cell& formulaOf(const Line& line) const {
    const Cell& own = sheet_.formula(line, column_);
    const bool isClientUncore = contains(own.text, "UNC_ARB") || contains(own.text, "UNC_CLOCK");
    const TmaSheet::Column* other = isClientUncore ? sheet_.column(model_.fact("uncore_column")) : nullptr;
    return other != nullptr ? sheet_.formula(line, *other) : own;
  }

  Origin originOf(const Line& line) const {
    return formulaOf(line).text.empty() ? line.name->origin : formulaOf(line).origin;
  }

  const Outcome& outcomeOf(const Line& line) {
    if (const auto known = outcomes_.find(&line); known != outcomes_.end()) return known->second;
    Outcome& outcome = outcomes_[&line];
    const std::string& formula = formulaOf(line).text;
    if (formula.empty() || listed("#NA N/A #N/A", formula))
      return outcome = {.why = "it does not apply to this model", .applies = false};
    outcome.open = true;
    ++depth_;
    try {
      if (depth_ > deepestReference) throw Untranslatable("its references are more than 200 deep");
      outcome = {translator_.translate(formula, [this](const std::string& word) { return lookUp(word); })};
    } catch (const Untranslatable& error) {
      outcome = {.why = error.what(), .severity = error.severity};
    }
    --depth_;
    return outcome;
  }

  /// A metric by its name and a macro by its formula. One that does not apply is zero.
  NodeId referTo(const Line& line) {
    const Outcome& outcome = outcomeOf(line);
    const bool isMacro = line.kind == Line::Kind::Macro;
    if (outcome.open && isMacro)
      throw Untranslatable(fmt::format("'{}' is defined by itself", line.name->text));
    if (outcome.open || outcome.node != noNode)
      return isMacro ? outcome.node : translator_.symbol(Op::Name, line.perfName);
    if (!outcome.applies) return translator_.number(0);
    Untranslatable error(fmt::format(
        "it needs '{}': {}", line.name->text,
        outcome.why.substr(outcome.why.starts_with("it needs") ? outcome.why.find("': ") + 3 : 0)));
    error.severity = outcome.severity;
    throw Untranslatable(error);
  }

  NodeId sumOfChildren(const Line& line) {
    std::vector<const Line*> children = line.children;
    std::ranges::sort(children, {}, [](const Line* child) { return child->name->text; });
    NodeId sum = translator_.number(0);
    for (const Line* child : children) sum = translator_.add(Op::Add, sum, referTo(*child));
    return sum;
  }

  NodeId lookUp(const std::string& word) {
    if (const NodeId known = translator_.builtIn(word); known != noNode) return known;
    const std::string bare = word.substr(std::min(word.find_first_not_of("#?"), word.size()));
    const Line* named = sheet_.find(bare);
    if (named != nullptr && word.starts_with("##?"))
      return translator_.add(Op::Max, referTo(*named), sumOfChildren(*named));
    if (named != nullptr && word.starts_with("##")) return sumOfChildren(*named);
    if (sheet_.find(word) != nullptr && (named == nullptr || named->kind != Line::Kind::Node))
      named = sheet_.find(word);
    return named != nullptr ? referTo(*named) : noNode;
  }

  std::vector<std::string> issuesOf(const Line& line) const {
    std::vector<std::string> issues;
    for (const std::string_view part : split(sheet_.cell(line, "threshold").text, ';')) {
      if (trim(part).starts_with("$issue")) issues.emplace_back(trim(part));
    }
    return issues;
  }

  std::string conditionOf(const Line& line) const {
    const std::string& cell = sheet_.cell(line, "threshold").text;
    const std::string condition(trim(cell.substr(0, cell.find(';'))));
    return condition.starts_with('$') || condition.starts_with('~') ? "" : condition;
  }

  /// One term of a threshold: "> 0.1", "P" for the parent's, or a name that stands for its own threshold.
  NodeId termOf(const Line& line, const std::string& term, size_t depth) {
    const auto lookup = [&](const std::string& word) {
      return word == "self" ? referTo(line) : lookUp(word);
    };
    if (term.starts_with('<') || term.starts_with('>')) return translator_.translate("self " + term, lookup);
    const Line* other = term == "P" ? line.parent : sheet_.find(term);
    if (other != nullptr && other->kind == Line::Kind::Macro && !contains(formulaOf(*other).text, ">"))
      return translator_.translate(term + " " + data()["bounds"][term].text(), lookup);
    if (term != "P" && (other == nullptr || other->kind == Line::Kind::Macro))
      return translator_.translate(term, lookup);
    return other != nullptr && outcomeOf(*other).node != noNode ? thresholdOf(*other, depth + 1) : noNode;
  }

  NodeId thresholdOf(const Line& line, size_t depth = 0) {
    if (depth > 16) throw Untranslatable("thresholds refer to one another");
    const std::string condition = conditionOf(line);
    const bool isBracketed = condition.starts_with('(') && condition.find(')') == condition.size() - 1;
    NodeId any = noNode;
    const auto join = [&](Op op, NodeId a, NodeId b) {
      return a == noNode ? b : b == noNode ? a : translator_.add(op, a, b);
    };
    for (const std::string_view choice :
         split(std::string_view(condition).substr(isBracketed ? 1 : 0,
                                                  condition.size() - (isBracketed ? 2 : 0)),
               '|')) {
      NodeId all = noNode;
      for (const std::string_view term : split(choice, '&'))
        all = join(Op::And, all, termOf(line, std::string(trim(term)), depth));
      any = join(Op::Or, any, all);
    }
    return any;
  }

  /// "A/B ? events : C ? events : events": the first list with the model in it wins.
  std::string samplesOf(const Line& line) const {
    const std::string model = model_.fact("like").empty() ? model_.name : model_.fact("like");
    std::string_view rest = sheet_.cell(line, "locate-with").text;
    for (size_t mark = rest.find('?'); mark != std::string_view::npos; mark = rest.find('?')) {
      const size_t end = std::min(rest.find(" :", mark), rest.size());
      const bool isOurs = std::ranges::count(split(trim(rest.substr(0, mark)), '/'), model) > 0;
      rest = isOurs ? rest.substr(mark + 1, end - mark - 1) : rest.substr(std::min(end + 2, rest.size()));
    }
    std::vector<std::string_view> events;
    for (std::string_view event : split(rest, ';')) {
      event = trim(event);
      if (event.ends_with("_PS")) event.remove_suffix(3);
      if (event != "#NA" &&
          (model_.events.empty() || model_.event(unit_, event.substr(0, event.find(':'))) != nullptr))
        events.push_back(event);
    }
    return fmt::format("{}", fmt::join(events, ";"));
  }

  std::string descriptionOf(const Line& line) {
    std::string description = sheet_.cell(line, "metric description").text;
    std::set<std::string> related;
    for (const std::string& issue : issuesOf(line))
      related.insert(related_[issue].begin(), related_[issue].end());
    related.erase(line.perfName);
    for (const auto& [label, list] : {std::pair("Sample with", samplesOf(line)),
                                      {"Related metrics", fmt::format("{}", fmt::join(related, ", "))}}) {
      if (!list.empty())
        description += fmt::format("{}{}: {}",
                                   description.empty()          ? ""
                                   : description.ends_with('.') ? " "
                                                                : ". ",
                                   label, list);
    }
    return description;
  }

  void addMetric(const Line& line) {
    DraftEntry entry{line.name->origin, {{"MetricName", line.perfName}, {"Unit", unit_}}};
    const Cell& ownGroups = sheet_.cell(line, "metric group");
    std::set<std::string> groups;
    addGroups(groups, ownGroups.text.empty() ? data()["groups"][line.name->text].text() : ownGroups.text);
    for (const std::string& issue : issuesOf(line)) addGroups(groups, issue);
    if (line.kind == Line::Kind::Node) {
      placeInTree(entry, groups, model_, line.level, line.parent != nullptr ? line.parent->perfName : "");
      entry.values["ScaleUnit"] = "100%";
    }
    entry.set("MetricGroup", fmt::format("{}", fmt::join(groups, ";")), ownGroups.origin);
    describe(entry, descriptionOf(line));
    const Origin& bound = sheet_.cell(line, "threshold").origin;
    try {
      entry.set("MetricExpr", translator_.text(outcomeOf(line).node), originOf(line));
      if (const NodeId threshold = thresholdOf(line); threshold != noNode)
        entry.set("MetricThreshold", translator_.text(threshold), bound);
    } catch (const Untranslatable& error) {
      const bool hasFormula = entry.values.contains("MetricExpr");
      model_.cpu.skip(error.severity, hasFormula ? bound : originOf(line), line.perfName,
                      fmt::format("{}{}", hasFormula ? "in its threshold " : "", error.what()));
      if (!hasFormula) return;
    }
    model_.metrics().push_back(std::move(entry));
  }

  const TmaSheet& sheet_;
  const TmaSheet::Column& column_;
  Model& model_;
  const std::string& unit_;
  Translator translator_;
  std::map<const Line*, Outcome> outcomes_;
  size_t depth_ = 0;
  /// By issue, the metrics that have it.
  std::map<std::string, std::set<std::string>> related_;
};

}  // namespace

void convertColumn(const TmaSheet& sheet, const TmaSheet::Column& column, Model& model,
                   const std::string& unit) {
  model.cpu.sources.push_back(sheet.source);
  ColumnReader(sheet, column, model, unit).read();
}

}  // namespace pmetric::intel

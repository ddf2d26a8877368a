#include <algorithm>
#include <map>

#include "grammar/nearest.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

constexpr size_t mostGroups = 2000;

/// Names that differ in a digit or a contrasting word, such as L1D and L1I, are meant to differ.
bool meantToDiffer(std::string_view a, std::string_view b) {
  const auto [x, y] = std::ranges::mismatch(a, b, {}, toLower, toLower);
  const bool atWordStart =
      x == a.begin() || !isLetter(*(x - 1)) || (x != a.end() && isUpper(*x) && y != b.end() && isUpper(*y));
  return (x != a.end() && isDigit(*x)) || (y != b.end() && isDigit(*y)) ||
         (atWordStart && a.size() == b.size() && equalIgnoringCase({x + 1, a.end()}, {y + 1, b.end()}));
}

void check(const Cpu& cpu, Reporter& report) {
  std::map<std::string_view, std::vector<const Metric*>> members;
  for (const Metric& metric : cpu.metrics) {
    for (const std::string_view group : metric.groups) {
      if (!group.empty() && trim(group) == group && members.size() < mostGroups)
        members[group].push_back(&metric);
    }
  }
  const std::set<std::string_view> described = cpu.describedGroups().value_or(std::set<std::string_view>());
  for (const auto& [group, own] : members) {
    for (const auto& [other, theirs] : members) {
      if (own.size() > 2 || theirs.size() <= own.size() || std::min(group.size(), other.size()) < 5 ||
          std::abs(std::ssize(group) - std::ssize(other)) > 1)
        continue;
      const bool sameButCase = equalIgnoringCase(group, other);
      if (!sameButCase && (meantToDiffer(group, other) || Nearest(group).offer(other).distance() > 1))
        continue;
      for (const Metric* metric : own) {
        Finding& finding = report.add(
            metric->field(Key::MetricGroup)->where(*std::ranges::find(metric->groups, group)), *metric,
            fmt::format("the group '{}' is nearly the group '{}'", clip(group), clip(other)),
            fmt::format("write '{}' if that was meant", clip(other)));
        if (sameButCase || metric->inGroup(other) || described.contains(group))
          finding.severity = Severity::Note;
      }
      break;
    }
  }
}

}  // namespace

extern const Rule similarGroup{
    .info =
        {
            .name = "similar-group",
            .severity = Severity::Warning,
            .summary = "A group is one slip away from a larger group of the same CPU.",
            .explanation = "`-M` then leaves the metric out of the group that it was meant for. A group that "
                           "metricgroups.json describes, or that differs only in case, gets a note.",
            .cannotSee = "A misspelling that every member shares.",
            .bad = R"([
  {"MetricName": "a", "MetricExpr": "faults", "MetricGroup": "Summary"},
  {"MetricName": "b", "MetricExpr": "cs", "MetricGroup": "Summary"},
  {"MetricName": "c", "MetricExpr": "cycles", "MetricGroup": "Sumary"}
])",
            .good = R"([
  {"MetricName": "a", "MetricExpr": "faults", "MetricGroup": "Summary"},
  {"MetricName": "b", "MetricExpr": "cs", "MetricGroup": "Summary"},
  {"MetricName": "c", "MetricExpr": "cycles", "MetricGroup": "Summary"}
])",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

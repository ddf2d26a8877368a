#include <algorithm>

#include "grammar/nearest.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

/// The spelling that perf gives a special meaning to, if a group is evidently meant as that.
std::string specialSpelling(std::string_view group) {
  if (equalIgnoringCase(group, "Default")) return "Default";
  if (group.size() < 8 || group.size() > 16 || !isDigit(group.back()) || toLower(group[0]) != 't') return {};
  std::string letters;
  std::ranges::copy_if(lower(group), std::back_inserter(letters), isLetter);
  const bool meant = letters == "topdownlevel" || !Nearest(letters).offer("topdownl").name().empty();
  return meant ? fmt::format("TopdownL{}", group.back()) : "";
}

void check(const Cpu& /*cpu*/, const Metric& metric, Reporter& report) {
  for (const std::string_view group : metric.groups) {
    const auto where = [&] { return metric.field(Key::MetricGroup)->where(group); };
    const std::string special = specialSpelling(group);
    if (contains(group, ",")) {
      report.add(where(), metric, fmt::format("'{}' is one group, which -M cannot name", clip(group)),
                 "separate groups with ';'");
    } else if (trim(group) != group) {
      report
          .add(where(), metric,
               fmt::format("the group '{}' has a space at its edge, which perf does not trim", clip(group)),
               "remove the space")
          .fix = Edit{where(), escapeJson(trim(group))};
    } else if (!special.empty() && special != group) {
      report.add(where(), metric, fmt::format("perf looks for the group '{}', not '{}'", special, group),
                 fmt::format("write '{}'", special));
    }
  }
}

}  // namespace

extern const Rule malformedGroup{
    .info =
        {
            .name = "malformed-group",
            .severity = Severity::Warning,
            .summary = "A group's name is not written as perf looks for it.",
            .explanation =
                "`perf stat --topdown` finds `TopdownL1` only in exactly that spelling, as the "
                "default output does `Default`. Groups are separated by semicolons alone, and perf "
                "does not trim spaces.",
            .cannotSee = "A group that is well formed but the wrong one.",
            .bad = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles", "MetricGroup": "TopDownL1"}
])",
            .good = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles", "MetricGroup": "TopdownL1"}
])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

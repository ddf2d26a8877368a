#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& /*cpu*/, const Metric& metric, Reporter& report) {
  CaselessMap<bool> seen;
  for (const std::string_view group : metric.groups) {
    if (group.empty() || seen.try_emplace(group).second) continue;
    report.add(metric.field(Key::MetricGroup)->where(group), metric,
               fmt::format("the group '{}' is listed twice", clip(group)), "remove one");
    return;
  }
}

}  // namespace

extern const Rule repeatedGroup{
    .info =
        {
            .name = "repeated-group",
            .severity = Severity::Note,
            .summary = "A metric lists one group twice.",
            .explanation = "Group names ignore case, so the second does nothing. It may stand where another "
                           "group was meant.",
            .cannotSee = "Which group was meant.",
            .bad = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles", "MetricGroup": "Summary;Summary"}
])",
            .good = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles", "MetricGroup": "Summary;Pipeline"}
])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

#include <algorithm>

#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

constexpr size_t longestShown = 12;

void check(const Cpu& cpu, Reporter& report) {
  for (const std::vector<MetricId>& cycle : cpu.cycles) {
    const Metric& first = cpu.metrics[cycle.front()];
    std::string path;
    for (size_t at = 0; at < std::min(cycle.size(), longestShown); ++at)
      path += clip(cpu.metrics[cycle[at]].name) + " -> ";
    if (cycle.size() > longestShown) path += fmt::format("({} more) -> ", cycle.size() - longestShown);
    const auto reference = std::ranges::find(first.expr.bindings, cycle[1 % cycle.size()], &Binding::metric);
    const bool hidesEvent = cycle.size() == 1 && cpu.eventIndex.contains(first.name);
    report.add(
        first.expr.field->where(first.expr.syntax->symbolSpans[reference - first.expr.bindings.begin()]),
        first, "dependency cycle: " + path + clip(first.name),
        hidesEvent ? "the metric hides the event of the same name; rename the metric"
                   : "write one of these metrics in terms of events");
  }
}

}  // namespace

extern const Rule dependencyCycle{
    .info =
        {
            .name = "dependency-cycle",
            .severity = Severity::Error,
            .summary = "Metrics refer to one another in a circle.",
            .explanation = "perf notices only when one of them is requested. A metric wins over an event of "
                           "the same name, so a metric that names its own event is a cycle too. Each knot of "
                           "metrics is one finding.",
            .cannotSee = "Cycles through thresholds, which perf does not follow.",
            .bad = R"([
  {"MetricName": "ipc", "MetricExpr": "1 / cpi"},
  {"MetricName": "cpi", "MetricExpr": "1 / ipc"}
])",
            .good = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles"},
  {"MetricName": "cpi", "MetricExpr": "1 / ipc"}
])",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

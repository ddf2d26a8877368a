#include <algorithm>

#include "grammar/print.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, const Metric& metric, Reporter& report) {
  const Formula& threshold = metric.threshold;
  // A name that does not resolve has its own finding, and may well be the metric's, misspelt.
  if (!threshold.parsed() || std::ranges::any_of(threshold.bindings, [](const Binding& binding) {
        return binding.fault.has_value();
      }))
    return;
  for (const Binding& binding : threshold.bindings) {
    if (binding.needed && binding.metric != noIndex &&
        equalIgnoringCase(cpu.metrics[binding.metric].name, metric.name))
      return;
  }
  report.add(threshold.field->where(), metric,
             fmt::format("the threshold does not use '{}', so perf does not open the metric's events for it",
                         clip(metric.name)),
             fmt::format("compare the metric itself: '{} > ...'", escapeName(clip(metric.name))));
}

}  // namespace

extern const Rule thresholdIgnoresMetric{
    .info =
        {
            .name = "threshold-ignores-metric",
            .severity = Severity::Error,
            .summary = "A threshold does not refer to its own metric.",
            .explanation = "perf picks the events to open from the threshold alone. Unless that names the "
                           "metric, in a part that is not folded away, the metric's events are never opened "
                           "and it yields NaN.",
            .cannotSee = "Whether the bound in the threshold is the right one.",
            .bad = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles"},
  {"MetricName": "cpi", "MetricExpr": "cycles / instructions", "MetricThreshold": "cycles > 0"}
])",
            .good = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles"},
  {"MetricName": "cpi", "MetricExpr": "cycles / instructions", "MetricThreshold": "cpi > 1"}
])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

#include "arch/scale_fit.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, const Metric& metric, Reporter& report) {
  const ScaleVerdict verdict = judgeScale(cpu, metric);
  if (verdict.fault == ScaleVerdict::Fault::Percent)
    report.add(metric.where(Key::ScaleUnit), metric, verdict.message, verdict.advice);
}

}  // namespace

extern const Rule percentScale{
    .info =
        {
            .name = "percent-scale",
            .severity = Severity::Warning,
            .summary = "A percentage is multiplied by 100 twice, or not at all.",
            .explanation =
                "The factor 100 goes either in the formula, with the ScaleUnit `1%` or none, or in "
                "the ScaleUnit as `100%`. Both styles are right. A reference yields the value "
                "before its ScaleUnit.",
            .cannotSee = "A constant 100 that is a cost in cycles, unless the description calls the metric "
                         "an estimate.",
            .bad = R"([
  {"MetricName": "missed", "MetricExpr": "100 * branch\\-misses / branches", "ScaleUnit": "100%"}
])",
            .good = R"([
  {"MetricName": "missed", "MetricExpr": "100 * branch\\-misses / branches", "ScaleUnit": "1%"}
])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

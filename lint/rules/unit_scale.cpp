#include "arch/scale_fit.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, const Metric& metric, Reporter& report) {
  const ScaleVerdict verdict = judgeScale(cpu, metric);
  if (verdict.fault != ScaleVerdict::Fault::Unit && verdict.fault != ScaleVerdict::Fault::Cosmetic) return;
  Finding& finding = report.add(metric.where(Key::ScaleUnit), metric, verdict.message, verdict.advice);
  if (!verdict.isWrong()) finding.severity = Severity::Note;
}

}  // namespace

extern const Rule unitScale{
    .info =
        {
            .name = "unit-scale",
            .severity = Severity::Warning,
            .summary = "A metric's factor does not fit its unit.",
            .explanation =
                "The round constants of the formula, times the factor of the ScaleUnit, must give "
                "1000 for a unit per thousand, and the prefix for a time, a frequency or a rate. A "
                "factor for bytes that is a power of two needs a binary prefix; `KB` for 1024 bytes "
                "is a note.",
            .cannotSee = "Factors that hold a clock rate or another constant that is not round.",
            .bad = R"([
  {"MetricName": "missed", "MetricExpr": "branch\\-misses / instructions",
   "ScaleUnit": "1per_1k_instr"}
])",
            .good = R"([
  {"MetricName": "missed", "MetricExpr": "branch\\-misses / instructions",
   "ScaleUnit": "1e3per_1k_instr"}
])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

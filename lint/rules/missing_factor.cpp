#include "lint/rule.hpp"
#include "lint/words.hpp"

namespace pmetric::rules {
namespace {

bool isPlainRatio(const Cpu& cpu, const Metric& metric) {
  if (!metric.expr.sound()) return false;
  const Dimension& dimension = cpu.dimensions[metric.expr.root()];
  return !dimension.constant && !dimension.mixedDegree && !dimension.mixedDecade && dimension.degree == 0 &&
         dimension.time == 0;
}

double factorOf(const Cpu& cpu, const Metric& metric) {
  return cpu.dimensions[metric.expr.root()].factor * metric.scale.factor;
}

bool describedAsPercent(const Metric& metric) {
  const std::string opening = lower(openingOf(metric));
  return opening.starts_with('%') || contains(opening, "percent") || contains(opening, " in %");
}

void check(const Cpu& cpu, Reporter& report) {
  size_t scaled = 0;
  std::vector<const Metric*> unscaled;
  for (const Metric& metric : cpu.metrics) {
    if (!isPlainRatio(cpu, metric)) continue;
    const bool percent = describedAsPercent(metric);
    const double factor = factorOf(cpu, metric);
    if (percent && factor >= 10) ++scaled;
    if (metric.scale.unit.kind != Unit::Kind::Unknown || factor == 0) continue;
    const std::string name = wordsOf(metric.name);
    const std::string opening = wordsOf(openingOf(metric));
    const bool perThousand = hasAnyWord(name, "mpki pki pti") || contains(opening, " per thousand ") ||
                             contains(opening, " per kilo") || contains(opening, " per 1000 ");
    if (perThousand &&
        (factor < 10 || (cpu.dimensions[metric.expr.root()].decade == 2 && metric.scale.factor == 1))) {
      report.add(metric.where(Key::MetricExpr), metric,
                 "the metric is said to be per thousand, but nothing multiplies by 1000", "multiply by 1e3");
    } else if (factor < 10 && (hasAnyWord(name, "percent percentage pct") || contains(metric.name, "%"))) {
      report.add(metric.where(Key::MetricExpr), metric,
                 "the metric is named as a percentage, but nothing multiplies by 100",
                 "give it the ScaleUnit '100%'");
    } else if (factor < 10 && percent) {
      unscaled.push_back(&metric);
    }
  }
  for (const Metric* metric : unscaled) {
    Finding& finding = report.add(metric->where(Key::MetricExpr), *metric,
                                  "the metric is described as a percentage, but nothing multiplies by 100",
                                  "give it the ScaleUnit '100%', or call it a fraction");
    if (scaled < unscaled.size()) finding.severity = Severity::Note;
  }
}

}  // namespace

extern const Rule missingFactor{
    .info =
        {
            .name = "missing-factor",
            .severity = Severity::Warning,
            .summary = "A metric is named or described as a percentage, or as per thousand, but lacks the "
                       "factor.",
            .explanation =
                "Without a unit in the ScaleUnit, the name and the description are all that tell a "
                "reader the scale. Where only the description says percent, it is a warning if the "
                "CPU's other such metrics do multiply by 100, and otherwise a note.",
            .cannotSee = "Descriptions that name no scale.",
            .bad = R"([{"MetricName": "missed_percent", "MetricExpr": "branch\\-misses / branches"}])",
            .good = R"([
  {"MetricName": "missed_percent", "MetricExpr": "branch\\-misses / branches",
   "ScaleUnit": "100%"}
])",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

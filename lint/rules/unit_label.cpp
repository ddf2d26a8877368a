#include "lint/ratio.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, const Metric& metric, Reporter& report) {
  const std::string_view said = kindInProse(wordsOf(metric.scale.unit.per));
  const auto ratio = said.empty() ? std::nullopt : ratioOf(cpu, metric);
  if (!ratio || !ratio->below.counted.all) return;
  const std::string_view found = ratio->below.counted.kind;
  const auto isWork = [](std::string_view kind) { return kind == "instructions" || kind == "operations"; };
  // Operations are often given as a share of the slots that could have held them.
  const bool isWidened = found == "cycles" && (said == "slots" || said == "operations") &&
                         (ratio->widened || widthBelow(cpu, metric) > 1);
  if (found == said || (isWork(found) && isWork(said)) || isWidened) return;
  report.add(metric.where(Key::ScaleUnit), metric,
             fmt::format("the unit is '{}', but the formula divides by {}", clip(metric.scale.label), found),
             said == "slots" && found == "cycles" ? "correct the label, or divide by the width too"
                                                  : "correct the label, or the denominator");
}

}  // namespace

extern const Rule unitLabel{
    .info =
        {
            .name = "unit-label",
            .severity = Severity::Warning,
            .summary = "A unit says \"percent of\" or \"per\" one thing, and the formula divides by "
                       "another.",
            .explanation =
                "The kind of thing below the line, such as cycles, instructions or cache accesses, "
                "is guessed from the events' names. A share of slots has a width times cycles below "
                "the line.",
            .cannotSee = "Events whose names do not say what they count.",
            .bad = R"([
  {"MetricName": "missed", "MetricExpr": "branch\\-misses / branches",
   "ScaleUnit": "100percent of cycles"}
])",
            .good = R"([
  {"MetricName": "missed", "MetricExpr": "branch\\-misses / branches",
   "ScaleUnit": "100percent of branches"}
])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

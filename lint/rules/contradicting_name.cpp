#include "lint/ratio.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, const Metric& metric, Reporter& report) {
  const Meanings name(wordsOf(metric.name));
  if (!metric.expr.sound() || name.empty()) return;
  const auto ratio = ratioOf(cpu, metric);
  const Meanings events(ratio ? ratio->above.words : eventWordsOf(cpu, metric.expr.root()).value_or(""));
  // Hits are often all less the misses.
  const bool subtracts = contains(metric.expr.syntax->text, " - ");
  if (const auto contrast = subtracts ? std::nullopt : name.contradict(events)) {
    report
        .add(metric.where(Key::MetricExpr), metric,
             fmt::format("the name says '{}', but the events say '{}'", contrast->first, contrast->second),
             "check that these are the events that were meant")
        .severity = Severity::Note;
    return;
  }
  std::string groups;
  for (const std::string_view group : metric.groups) {
    // These are named for a place in the top-down tree, not for what their members count.
    if (!group.ends_with("_group")) groups += wordsOf(group);
  }
  if (const auto contrast = name.contradict(Meanings(groups))) {
    Finding& finding = report.add(
        metric.where(Key::MetricGroup), metric,
        fmt::format("the name says '{}', but the group says '{}'", contrast->first, contrast->second),
        "move the metric to its own group");
    if (!events.has(contrast->first) || events.has(contrast->second)) finding.severity = Severity::Note;
  }
}

}  // namespace

extern const Rule contradictingName{
    .info =
        {
            .name = "contradicting-name",
            .severity = Severity::Warning,
            .summary = "A metric's name says the opposite of its group or of its events.",
            .explanation = "A data-cache metric does not belong in an instruction-cache group, and a metric "
                           "about stores does not count only loads. Only the group is a warning, and only "
                           "where the events side with the name.",
            .cannotSee = "Contrasts that are not in the list of words.",
            .bad = R"([
  {"MetricName": "dcache_misses", "MetricExpr": "L1\\-dcache\\-load\\-misses",
   "MetricGroup": "ICache"}
])",
            .good = R"([
  {"MetricName": "dcache_misses", "MetricExpr": "L1\\-dcache\\-load\\-misses",
   "MetricGroup": "DCache"}
])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

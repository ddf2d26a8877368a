#include <algorithm>
#include <map>
#include <set>

#include "lint/rule.hpp"
#include "lint/words.hpp"

namespace pmetric::rules {
namespace {

constexpr size_t mostCompared = 16;

void compare(const Cpu& cpu, const Metric& first, const Metric& second, std::set<const Metric*>& reported,
             Reporter& report) {
  const auto contrast = Meanings(wordsOf(first.name)).contradict(Meanings(wordsOf(second.name)));
  const bool isAlias = std::ranges::any_of(std::array{&first, &second}, [](const Metric* metric) {
    return metric->expr.metricAt(metric->expr.syntax->root()) != noIndex;
  });
  if (!contrast && isAlias) return;
  const Meanings events(eventWordsOf(cpu, first.expr.root()).value_or(""));
  const bool firstIsOdd = contrast && events.has(contrast->second) && !events.has(contrast->first);
  const Metric& odd = firstIsOdd ? first : second;
  const Metric& other = firstIsOdd ? second : first;
  if (!contrast && reported.contains(&odd)) return;
  reported.insert(&odd);
  Finding& finding =
      report.add(odd.where(Key::MetricExpr), odd,
                 fmt::format("'{}' has the same formula as '{}'", clip(odd.name), clip(other.name)),
                 contrast ? fmt::format("one is about '{}' and the other about '{}'; correct the events",
                                        contrast->first, contrast->second)
                          : "if it is an alias, refer to the other metric");
  finding.related = other.where(Key::MetricExpr);
  if (!contrast) finding.severity = Severity::Note;
}

void check(const Cpu& cpu, Reporter& report) {
  std::map<std::tuple<NodeId, std::string_view, std::string_view>, std::vector<const Metric*>> byFormula;
  std::set<const Metric*> reported;
  for (const Metric& metric : cpu.metrics) {
    if (!metric.expr.sound() || cpu.dimensions[metric.expr.root()].constant) continue;
    auto& earlier = byFormula[{metric.expr.root(), metric.pmu, metric.text(Key::Compat)}];
    for (const Metric* other : earlier) {
      if (!equalIgnoringCase(other->name, metric.name)) compare(cpu, *other, metric, reported, report);
    }
    if (earlier.size() < mostCompared) earlier.push_back(&metric);
  }
}

}  // namespace

extern const Rule copiedFormula{
    .info =
        {
            .name = "copied-formula",
            .severity = Severity::Warning,
            .summary = "Two metrics with contrasting names have the same formula.",
            .explanation =
                "L1 against L2, hits against misses or reads against writes cannot be one formula. "
                "The finding is on the metric whose name fits the events less. Other metrics with "
                "one formula are mostly aliases, and get a note.",
            .cannotSee = "A copy that was then partly edited.",
            .bad = R"([
  {"MetricName": "load_misses", "MetricExpr": "L1\\-dcache\\-load\\-misses"},
  {"MetricName": "store_misses", "MetricExpr": "L1\\-dcache\\-load\\-misses"}
])",
            .good = R"([
  {"MetricName": "load_misses", "MetricExpr": "L1\\-dcache\\-load\\-misses"},
  {"MetricName": "store_misses", "MetricExpr": "L1\\-dcache\\-store\\-misses"}
])",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

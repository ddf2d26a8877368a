#include <map>

#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, Reporter& report) {
  std::map<std::tuple<std::string, std::string_view, std::string_view>, const Metric*> firsts;
  for (const Metric& metric : cpu.metrics) {
    if (metric.nextOfName == noIndex && &cpu.metrics[cpu.metricIndex.at(metric.name)] == &metric) continue;
    const auto [first, added] =
        firsts.try_emplace({lower(metric.name), metric.pmu, metric.text(Key::Compat)}, &metric);
    if (added) continue;
    const bool same = first->second->text(Key::MetricExpr) == metric.text(Key::MetricExpr);
    report
        .add(metric.where(), metric,
             fmt::format("the metric '{}' is defined twice, with {}", clip(metric.name),
                         same ? "the same formula" : "different formulas"),
             same ? "remove one" : "rename one")
        .related = first->second->where();
  }
}

}  // namespace

extern const Rule duplicateMetric{
    .info =
        {
            .name = "duplicate-metric",
            .severity = Severity::Warning,
            .summary = "Two metrics of one Unit have the same name.",
            .explanation =
                "Metric names ignore case. `-M` prints both, and a reference takes whichever sorts "
                "first. One name for each kind of core, or for each Compat, is fine.",
            .cannotSee = "Which of the two was meant to have another name.",
            .bad = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles"},
  {"MetricName": "ipc", "MetricExpr": "cycles / instructions"}
])",
            .good = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles"},
  {"MetricName": "cpi", "MetricExpr": "cycles / instructions"}
])",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

#include <algorithm>

#include "arch/generic_events.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

constexpr size_t largestFormula = 4000;

bool opens(const Cpu& cpu, const Formula& formula, const std::string& name) {
  const std::vector<NodeId> parts = cpu.graph.reachable(formula.root(), largestFormula);
  return parts.size() > largestFormula || std::ranges::any_of(parts, [&](NodeId id) {
           const Node& node = cpu.graph[id];
           return (node.op == Op::Name || node.op == Op::SourceCount) &&
                  cpu.graph.symbols[node.symbol].name == name;
         });
}

void check(const Cpu& cpu, const Metric& metric, Reporter& report) {
  const Formula& formula = metric.expr;
  for (SymbolId id = 0; formula.sound() && id < formula.bindings.size(); ++id) {
    const std::string& name = formula.syntax->symbols[id].name;
    if (formula.syntax->symbols[id].op != Op::HasEvent) continue;
    const Counter& counter = cpu.counterAt(formula.bindings[id].leaf);
    const auto add = [&](std::string_view what, std::string advice) -> Finding& {
      return report.add(formula.field->where(formula.syntax->symbolSpans[id]), metric,
                        fmt::format("has_event({}) {}", clip(name), what), std::move(advice));
    };
    const std::string spelt = cpu.perf->genericEventsAreJson ? lower(name) : name;
    if (cpu.findMetric(name, metric.pmu) != noIndex) {
      add("names a metric, so it is never true", "name one of that metric's events");
    } else if (listed(hardwareEvents, spelt) || listed(softwareEvents, spelt) || listed(toolEvents, spelt)) {
      add("is always true, as that is one of perf's generic events", "name an event that only this PMU has");
    } else if (!opens(cpu, formula, name)) {
      add("is false when perf works out the value, as the formula does not use that event",
          "name an event of the guarded arm, spelt the same");
    } else if (counter.fault && counter.fault->kind != NameFault::Kind::NotInDriver) {
      // A guard may well be for an event that only later kernels have.
      Finding& finding = add("names nothing that this CPU is known to have", counter.fault->advice);
      if (counter.fault->distance > 1 || name.size() < 6) finding.severity = Severity::Note;
    }
  }
}

}  // namespace

extern const Rule uselessGuard{
    .info =
        {
            .name = "useless-guard",
            .severity = Severity::Warning,
            .summary = "A `has_event` guard does not guard what it should.",
            .explanation =
                "When perf works out the value, `has_event(E)` is true only if the formula itself "
                "opened E, spelt the same; otherwise it takes the other arm. It is always true of a "
                "generic event, and never of a metric or a misspelt name.",
            .cannotSee = "Whether an event that needs a guard has none.",
            .bad = R"([
  {"MetricName": "in_tx", "MetricExpr": "tx\\-start / cycles if has_event(cycles\\-t) else 0"}
])",
            .good = R"([
  {"MetricName": "in_tx", "MetricExpr": "tx\\-start / cycles if has_event(tx\\-start) else 0"}
])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

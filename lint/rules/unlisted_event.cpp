#include <algorithm>

#include "arch/pmu_name.hpp"
#include "lint/formula_faults.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, const Metric& metric, Reporter& report) {
  const bool namesPmus = cpu.hybrid && metric.expr.syntax &&
                         std::ranges::any_of(metric.expr.syntax->symbols, [](const Symbol& symbol) {
                           return symbol.name.starts_with("cpu_") && contains(symbol.name, "@");
                         });
  const bool listsArmEvents = cpu.architecture->family == "arm64" && cpu.hasEventList && !metric.system;
  if (!namesPmus && !listsArmEvents) return;
  forEachCounter(cpu, metric, [&](const Counter& counter, Location where) {
    if (listsArmEvents && counter.origin == Counter::Origin::Driver && counter.pmu == defaultCore &&
        !cpu.mayHide(counter.eventName)) {
      report.add(where, metric,
                 fmt::format("'{}' is not in this CPU's files, so it exists only if the core implements it",
                             counter.eventName),
                 "list it with ArchStdEvent");
    } else if (namesPmus && counter.origin == Counter::Origin::Json && isHybridCore(counter.event->pmu) &&
               !contains(where.span.of(where.file->text()), "@")) {
      report.add(
          where, metric,
          fmt::format(
              "'{}' names no PMU, unlike other events of the formula, so it opens on every kind of core",
              counter.eventName),
          fmt::format("write '{}@{}@'", counter.event->pmu, counter.eventName));
    }
  });
}

}  // namespace

extern const Rule unlistedEvent{
    .info =
        {
            .name = "unlisted-event",
            .severity = Severity::Note,
            .summary = "A formula leans on the machine for an event that its neighbours name outright.",
            .explanation =
                "Arm's driver offers an architectural event only where the core implements it, and "
                "the CPU's files are the record of that. On a hybrid CPU, one bare core event among "
                "others that name their PMU has usually lost its own.",
            .cannotSee = "Whether the machine has the event.",
            .bad = R"([
  {"EventName": "busy", "EventCode": "0xa8", "Unit": "cpu_core"},
  {"MetricName": "share", "MetricExpr": "cpu_core@busy@ / cycles + busy / cycles",
   "Unit": "cpu_core"}
])",
            .good = R"([
  {"EventName": "busy", "EventCode": "0xa8", "Unit": "cpu_core"},
  {"MetricName": "share", "MetricExpr": "cpu_core@busy@ / cycles", "Unit": "cpu_core"}
])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

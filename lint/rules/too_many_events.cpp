
#include <tsl/robin_set.h>

#include <map>

#include "arch/counter_limits.hpp"
#include "arch/pmu_name.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

constexpr size_t largestFormula = 1000;

/// By PMU, the events that need a counter. Of a test on literals perf opens one arm, and the plainer is
/// counted.
std::map<std::string, size_t> countersNeeded(const Cpu& cpu, const CounterLimits& limits,
                                             const Metric& metric) {
  std::map<std::string, size_t> needed;
  tsl::robin_set<NodeId> seen;
  for (std::vector<NodeId> pending{metric.expr.root()}; !pending.empty() && seen.size() < largestFormula;) {
    const NodeId id = pending.back();
    const Node& node = cpu.graph[id];
    pending.pop_back();
    if (!seen.insert(id).second) continue;
    if (node.op == Op::Name && limits.demandOf(cpu.counterAt(id)).needsGeneralCounter())
      ++needed[cpu.counterAt(id).pmu];
    if (node.op == Op::If && cpu.dimensions[node.condition()].constant) {
      pending.push_back(cpu.dimensions[node.whenFalse()].constant ? node.whenTrue() : node.whenFalse());
    } else {
      pending.insert(pending.end(), node.children().begin(), node.children().end());
    }
  }
  return needed;
}

void check(const Cpu& cpu, Reporter& report) {
  const CounterLimits limits(cpu);
  for (const Metric& metric : cpu.metrics) {
    if (!metric.expr.sound() || !metric.text(Key::MetricConstraint).empty()) continue;
    for (const auto& [pmu, needed] : countersNeeded(cpu, limits, metric)) {
      const unsigned available = limits.general(pmu);
      if (available == 0 || needed <= available) continue;
      report.add(metric.where(), metric,
                 fmt::format("the metric needs {} counters on {}, which has {}", needed,
                             pmu == defaultCore ? "the core PMU" : pmu, available),
                 "give it the MetricConstraint NO_GROUP_EVENTS");
    }
  }
}

}  // namespace

extern const Rule tooManyEvents{
    .info =
        {
            .name = "too-many-events",
            .severity = Severity::Note,
            .summary = "A metric has more events on one PMU than it has counters, and no MetricConstraint.",
            .explanation =
                "perf opens the events as one weak group, and splits it only if the kernel refuses "
                "the group. Some drivers accept a group that they can never run. The numbers come "
                "from counter.json, or from our driver data.",
            .cannotSee = "Events that only some of the counters can count.",
            .bad = R"([
  {"Unit": "core", "CountersNumFixed": "0", "CountersNumGeneric": "2"},
  {"EventName": "x", "EventCode": "0x1"},
  {"EventName": "y", "EventCode": "0x2"},
  {"EventName": "z", "EventCode": "0x3"},
  {"MetricName": "sum", "MetricExpr": "x + y + z"}
])",
            .good = R"([
  {"Unit": "core", "CountersNumFixed": "0", "CountersNumGeneric": "2"},
  {"EventName": "x", "EventCode": "0x1"},
  {"EventName": "y", "EventCode": "0x2"},
  {"EventName": "z", "EventCode": "0x3"},
  {"MetricName": "sum", "MetricExpr": "x + y + z", "MetricConstraint": "NO_GROUP_EVENTS"}
])",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

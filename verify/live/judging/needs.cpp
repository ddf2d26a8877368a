#include "verify/live/judging/needs.hpp"

#include <algorithm>
#include <deque>

namespace pmetric {

Plan planFor(const Cpu& cpu, const JudgeOptions& judging, bool watchdog) {
  std::deque<Calculation> calculations;
  std::vector<Wish> wishes;
  MachineFacts lacking = judging.machine;
  lacking.hasEvent = [](NodeId) { return false; };
  const auto wish = [&](NodeId root, std::string_view constraint) {
    const Calculation& own = calculations.emplace_back(cpu, root, judging.machine);
    wishes.push_back({&own, constraint});
    // Only opening an event tells whether the machine has it, so the other arm of has_event is counted too.
    const Calculation& other = calculations.emplace_back(cpu, root, lacking);
    if (!std::ranges::equal(own.inputs(), other.inputs(), {}, &Calculation::Input::leaf,
                            &Calculation::Input::leaf))
      wishes.push_back({&other, constraint});
  };
  for (const Metric& metric : cpu.metrics) {
    if (judging.selection.picks(metric) && metric.expr.sound())
      wish(metric.expr.root(), metric.text(Key::MetricConstraint));
  }
  for (const CountRelation& claim : judging.claims) {
    wish(claim.root, "");
    for (const NodeId assumption : claim.assumptions) wish(assumption, "");
  }
  return planCounters(cpu, wishes, {.watchdog = watchdog, .smt = judging.machine.value("#smt_on", 1) != 0});
}

}  // namespace pmetric

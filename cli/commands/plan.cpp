#include "verify/live/plan.hpp"

#include <fmt/format.h>

#include "arch/pmu_name.hpp"
#include "arch/selection.hpp"
#include "cli/commands.hpp"
#include "cli/loading.hpp"
#include "cli/output/json.hpp"
#include "cli/output/terminal.hpp"
#include "cli/settings.hpp"

namespace pmetric {
namespace {

struct Planned {
  std::vector<const Metric*> metrics;
  Plan plan;
  std::vector<std::string> remarks;
  std::vector<std::string_view> broken;

  std::string command() const {
    return fmt::format("perf stat {}-e {} -- COMMAND", plan.needsSystemWide() ? "-a " : "",
                       shellQuoted(plan.eventList()));
  }

  std::vector<std::string_view> spellings(const Plan::Group& group) const {
    std::vector<std::string_view> names;
    for (const uint32_t event : group.events) names.emplace_back(plan.events[event].spelling);
    return names;
  }

  std::string_view pmuOf(const Plan::Group& group) const {
    const std::string& pmu = plan.events[group.events[0]].counter.pmu;
    return pmu == defaultCore ? std::string_view("core") : pmu;
  }

  /// For each group, the metrics that it serves.
  std::vector<std::set<std::string_view>> served() const {
    std::vector<std::set<std::string_view>> names(plan.groups.size());
    for (size_t at = 0; at < metrics.size(); ++at) {
      for (const Plan::Place& place : plan.places[at]) names[place.group].insert(metrics[at]->name);
    }
    return names;
  }
};

void addRemarks(Planned& planned, const std::set<std::string>& unanswered) {
  const auto remark = [&](const auto& names, std::string_view text) {
    if (!names.empty())
      planned.remarks.push_back(
          fmt::format(fmt::runtime(text), clip(fmt::format("{}", fmt::join(names, ", ")), 300)));
  };
  std::vector<std::string_view> oversized;
  for (const size_t wish : planned.plan.oversized) oversized.push_back(planned.metrics[wish]->name);
  std::vector<size_t> full;
  for (size_t at = 0; at < planned.plan.groups.size(); ++at) {
    if (planned.plan.groups[at].needsWatchdogCounter) full.push_back(at + 1);
  }
  remark(planned.broken, "Left out, for an error that 'pmetric lint' shows: {}.");
  remark(oversized, "Too large for one group, so counted in parts: {}.");
  remark(full, "These groups only run with the NMI watchdog off: {}.");
  remark(unanswered, "Both arms of a test are planned for; --set may spare one: {}.");
  remark(planned.plan.unknownPmus,
         "Groups are not merged where the number of counters is not known (see --counters): {}.");
}

Planned planFor(const Cpu& cpu, const Options& options) {
  const MachineFacts machine{parseSettings(options.settings), options.cpuid};
  const Selection selection(options.metrics);
  selection.requireModest(cpu);
  Planned planned;
  std::deque<Calculation> calculations;
  std::vector<Wish> wishes;
  std::set<std::string> unanswered;
  for (const Metric& metric : cpu.metrics) {
    if (!selection.picks(metric)) continue;
    if (!metric.expr.sound()) planned.broken.push_back(metric.name);
    if (!metric.expr.sound()) continue;
    planned.metrics.push_back(&metric);
    wishes.push_back(
        {&calculations.emplace_back(cpu, metric.expr.root(), machine), metric.text(Key::MetricConstraint)});
    for (const std::string& name : calculations.back().unanswered()) {
      if (listed(switchLiterals, name) || !name.starts_with('#')) unanswered.insert(name);
    }
  }
  planned.plan =
      planCounters(cpu, wishes, {!options.noWatchdog, options.counters, machine.value("#smt_on", 1) != 0});
  if (planned.plan.groups.empty())
    throw Refusal("nothing to plan: no metric without an error needs an event");
  addRemarks(planned, unanswered);
  return planned;
}

}  // namespace

ExitStatus runPlan(const Options& options, Console& console) {
  const Planned planned = planFor(loadWithConfig(options, console).onlyCpu(), options);
  const Plan& plan = planned.plan;
  const auto served = planned.served();
  if (options.format == "json") {
    JsonWriter(console.out)
        .count("counters", plan.counters())
        .array("groups", plan.groups,
               [&](JsonWriter& json, const Plan::Group& group) {
                 json.member("pmu", planned.pmuOf(group))
                     .strings("events", planned.spellings(group))
                     .strings("metrics", served[&group - plan.groups.data()]);
               })
        .member("event_list", plan.eventList())
        .member("command", planned.command())
        .strings("remarks", planned.remarks);
    return planned.broken.empty() ? Clean : Findings;
  }
  for (size_t at = 0; at < plan.groups.size(); ++at) {
    console.out << Palette(console.colour)
                       .bold(printable(fmt::format("Group {} ({})", at + 1, planned.pmuOf(plan.groups[at]))))
                << printable(clip(fmt::format(", for {}", fmt::join(served[at], ", ")), 200)) << '\n';
    for (const std::string_view name : planned.spellings(plan.groups[at]))
      console.out << "  " << printable(name) << '\n';
  }
  console.out << fmt::format("\n{} in {}, for {}.\n", counted(plan.counters(), "counter"),
                             counted(plan.groups.size(), "group"), counted(planned.metrics.size(), "metric"));
  for (const std::string& remark : planned.remarks) console.out << printable(remark) << '\n';
  console.out << '\n' << printable(planned.command()) << '\n';
  return planned.broken.empty() ? Clean : Findings;
}

}  // namespace pmetric

#include "verify/live/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/encoding.hpp"
#include "arch/event_resolver.hpp"
#include "arch/pmu_name.hpp"
#include "verify/live/packing.hpp"

namespace pmetric {
namespace {

using Origin = Counter::Origin;

class Planner {
 public:
  Planner(const Cpu& cpu, const PlanOptions& options)
      : cpu_(cpu), options_(options), limits_(cpu, options.coreCounters) {}

  Plan run(const std::vector<Wish>& wishes) {
    // For each input of each wish, its event and the set that the event must be counted with, if any.
    std::vector<std::vector<std::pair<uint32_t, size_t>>> needs;
    needs.reserve(wishes.size());
    for (const Wish& wish : wishes) needs.push_back(addWish(wish, needs.size()));
    const std::vector<size_t> homes =
        packSets(sets_, [&](const EventSet& events) { return canMerge(events); });
    for (size_t set = 0; set < sets_.size(); ++set) {
      plan_.groups.resize(std::max(plan_.groups.size(), homes[set] + 1));
      std::ranges::copy(sets_[set], std::back_inserter(plan_.groups[homes[set]].events));
    }
    for (Plan::Group& group : plan_.groups) finish(group);
    std::map<uint32_t, size_t> anyGroup;
    for (size_t at = 0; at < plan_.groups.size(); ++at) {
      for (const uint32_t event : plan_.groups[at].events) anyGroup.emplace(event, at);
    }
    for (const auto& inputs : needs) {
      std::vector<Plan::Place>& places = plan_.places.emplace_back();
      for (const auto& [event, set] : inputs) {
        if (anyGroup.emplace(event, plan_.groups.size()).second) plan_.groups.push_back({{event}});
        const size_t group = set == SIZE_MAX ? anyGroup[event] : homes[set];
        const std::vector<uint32_t>& members = plan_.groups[group].events;
        places.push_back({static_cast<uint32_t>(group),
                          static_cast<uint32_t>(std::ranges::find(members, event) - members.begin())});
      }
    }
    return std::move(plan_);
  }

 private:
  const Counter& counterOf(uint32_t event) const { return plan_.events[event].counter; }
  static std::string boxOf(const Counter& counter) { return counter.pmu + " " + counter.instance; }

  bool isSlots(const Counter& counter) const { return countsSlots(cpu_, counter); }

  /// Two spellings of one encoding are one event.
  uint32_t eventFor(const Counter& counter, std::string_view name) {
    const auto [known, isNew] = identities_.emplace(identityOf(cpu_, counter, name), plan_.events.size());
    if (!isNew) return known->second;
    std::string spelling = perfSpelling(name);
    // A bare name would open on every kind of core.
    if (isHybridCore(counter.pmu) && !name.starts_with(counter.pmu + "@")) {
      std::string terms;
      for (const Term& term : counter.terms)
        terms += fmt::format(",{}{}{}", term.name, term.value ? "=" : "", term.value.value_or(""));
      spelling = fmt::format("{}/{}/{}", counter.pmu,
                             counter.eventName.empty() ? terms.substr(1) : counter.eventName + terms,
                             counter.modifiers);
    }
    plan_.events.push_back({std::move(spelling), counter, limits_.demandOf(counter)});
    return known->second;
  }

  bool mayGroup(const Wish& wish) const {
    return wish.constraint != "NO_GROUP_EVENTS" &&
           !(wish.constraint == "NO_GROUP_EVENTS_SMT" && options_.smt) &&
           !(listed("NO_GROUP_EVENTS_NMI NO_NMI_WATCHDOG", wish.constraint) && options_.watchdog);
  }

  bool hasSlots(const Counter& counter) const {
    return needsSlotsLeader(counter) && counter.pmu != "cpu_atom" &&
           cpu_.drivers.event(counter.pmu, "slots") == Drivers::Offer::Offered;
  }

  bool isTopdown(uint32_t event) const { return hasSlots(counterOf(event)) || isSlots(counterOf(event)); }

  std::vector<std::pair<uint32_t, size_t>> addWish(const Wish& wish, size_t index) {
    std::vector<std::pair<uint32_t, size_t>> needs;
    std::map<std::string, std::set<uint32_t>> byBox;
    for (const Calculation::Input& input : wish.calculation->inputs()) {
      const Counter& counter = cpu_.counterAt(input.leaf);
      const uint32_t event = eventFor(counter, cpu_.graph.symbols[cpu_.graph[input.leaf].symbol].name);
      needs.emplace_back(event, SIZE_MAX);
      // What needs no counter is counted all the time, and so with everything else.
      if (plan_.events[event].demand.counters != 0 || isTopdown(event)) byBox[boxOf(counter)].insert(event);
      if (hasSlots(counter))
        byBox[boxOf(counter)].insert(eventFor(resolveEvent(cpu_, "slots", counter.pmu), "slots"));
    }
    for (const auto& [box, events] : byBox) {
      EventSet set(events.begin(), events.end());
      const bool together = mayGroup(wish) && fits(set, false);
      if (mayGroup(wish) && !together && (plan_.oversized.empty() || plan_.oversized.back() != index))
        plan_.oversized.push_back(index);
      if (!together) std::erase_if(set, [&](uint32_t event) { return !isTopdown(event); });
      if (set.size() < 2) continue;
      const size_t number = setNumbers_.emplace(set, sets_.size()).first->second;
      if (number == sets_.size()) sets_.push_back(set);
      for (auto& [event, home] : needs) home = std::ranges::binary_search(set, event) ? number : home;
    }
    return needs;
  }

  bool fits(const EventSet& events, bool besideWatchdog) {
    const std::string& pmu = counterOf(events[0]).pmu;
    std::vector<const Demand*> demands;
    for (const uint32_t event : events) demands.push_back(&plan_.events[event].demand);
    if (besideWatchdog && isCorePmu(pmu)) {
      if (!watchdogs_.contains(pmu)) watchdogs_[pmu] = limits_.demandOf(resolveEvent(cpu_, "cycles", pmu));
      demands.push_back(&watchdogs_[pmu]);
    }
    return CounterLimits::fit(demands);
  }

  /// Only sets with an event in common are ever merged, so they are of one PMU.
  bool canMerge(const EventSet& events) {
    const std::string& pmu = counterOf(events[0]).pmu;
    const auto [known, isNew] = counters_.try_emplace(pmu);
    if (isNew) known->second = limits_.general(pmu);
    if (known->second == 0) plan_.unknownPmus.insert(pmu);
    return known->second > 0 && fits(events, options_.watchdog);
  }

  void finish(Plan::Group& group) {
    std::ranges::sort(group.events, {}, [&](uint32_t event) {
      return std::tuple(!isSlots(counterOf(event)), !isTopdown(event), event);
    });
    group.events.erase(std::unique(group.events.begin(), group.events.end()), group.events.end());
    group.needsWatchdogCounter = options_.watchdog && !fits(group.events, true);
  }

  const Cpu& cpu_;
  const PlanOptions& options_;
  CounterLimits limits_;
  Plan plan_;
  std::map<std::string, uint32_t> identities_;
  std::vector<EventSet> sets_;
  std::map<EventSet, size_t> setNumbers_;
  std::map<std::string, Demand> watchdogs_;
  std::map<std::string, unsigned> counters_;
};

}  // namespace

bool countsSlots(const Cpu& cpu, const Counter& counter) {
  if (counter.origin == Origin::Driver) return lower(counter.eventName) == "slots";
  const auto encoding = isCorePmu(counter.pmu) ? encodingOf(counter, cpu) : std::nullopt;
  return encoding && encoding->text() == "umask=0x4" &&
         cpu.drivers.event(counter.pmu, "slots") == Drivers::Offer::Offered;
}

std::string identityOf(const Cpu& cpu, const Counter& counter, std::string_view name) {
  const auto encoding = encodingOf(counter, cpu);
  const std::string what =
      countsSlots(cpu, counter) ? "slots"
      : encoding && !contains(name, "?")
          ? encoding->text()
          : lower(counter.terms.empty() && !counter.eventName.empty() ? counter.eventName : name);
  return fmt::format("{} {} {} {}", counter.pmu, counter.instance, what, counter.modifiers);
}

std::string perfSpelling(std::string_view name) {
  std::string spelling(name);
  std::ranges::replace(spelling, '@', '/');
  return spelling;
}

size_t Plan::counters() const {
  size_t all = 0;
  for (const Group& group : groups)
    all += events[group.events[0]].counter.origin == Origin::Tool ? 0 : group.events.size();
  return all;
}

std::string Plan::eventList() const {
  std::vector<std::string> items;
  for (const Group& group : groups) {
    std::vector<std::string_view> names;
    for (const uint32_t event : group.events) names.emplace_back(events[event].spelling);
    items.push_back(fmt::format(fmt::runtime(names.size() > 1 ? "{{{}}}:W" : "{}"), fmt::join(names, ",")));
  }
  return fmt::format("{}", fmt::join(items, ","));
}

bool Plan::needsSystemWide() const {
  return std::ranges::any_of(events, [](const Event& event) {
    return !isCorePmu(event.counter.pmu) && !listed("software tool msr cpum_cf", event.counter.pmu);
  });
}

Plan planCounters(const Cpu& cpu, const std::vector<Wish>& wishes, const PlanOptions& options) {
  return Planner(cpu, options).run(wishes);
}

}  // namespace pmetric

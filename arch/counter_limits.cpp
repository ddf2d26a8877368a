#include "arch/counter_limits.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "arch/encoding.hpp"
#include "arch/pmu_name.hpp"

namespace pmetric {
namespace {

constexpr unsigned firstFixed = 32;
constexpr uint64_t generalCounters = (uint64_t{1} << firstFixed) - 1;
constexpr uint64_t cycleCounter = uint64_t{1} << 62U;
constexpr uint64_t instructionCounter = uint64_t{1} << 63U;

/// "0,1,2,3", "Fixed counter 1" or "FIXED".
uint64_t countersIn(std::string_view list) {
  if (lower(list).starts_with("fixed"))
    return uint64_t{1} << (firstFixed + parseInteger(list.substr(list.rfind(' ') + 1)).value_or(0) % 16);
  uint64_t counters = 0;
  for (const std::string_view item : split(list, ',')) {
    if (const auto index = parseInteger(trim(item)); index && *index < 48) counters |= uint64_t{1} << *index;
  }
  return counters;
}

/// Finds a counter for one demand, moving others aside as a bipartite matching does.
bool place(const std::vector<const Demand*>& demands, size_t at, std::array<size_t, 64>& holders,
           uint64_t& tried) {
  while (const uint64_t open = demands[at]->counters & ~tried) {
    const int counter = std::countr_zero(open);
    tried |= uint64_t{1} << counter;
    if (holders[counter] != SIZE_MAX && !place(demands, holders[counter], holders, tried)) continue;
    holders[counter] = at;
    return true;
  }
  return demands[at]->counters == 0;
}

}  // namespace

bool needsSlotsLeader(const Counter& counter) {
  return counter.origin == Counter::Origin::Driver &&
         listed("topdown-retiring topdown-bad-spec topdown-fe-bound topdown-be-bound topdown-heavy-ops "
                "topdown-br-mispredict topdown-fetch-lat topdown-mem-bound",
                lower(counter.eventName));
}

CounterLimits::CounterLimits(const Cpu& cpu, unsigned coreCounters) : cpu_(cpu), coreCounters_(coreCounters) {
  for (const JsonFile* file : cpu.files) {
    for (const Entry& entry : file->entries) {
      const Field* generic = file->describesGroups() ? nullptr : entry.find(Key::CountersNumGeneric);
      const std::string_view unit = entry.text(Key::Unit);
      if (generic != nullptr)
        listed_[pmuOfUnit(unit == "core" ? "" : unit, *cpu.perf)] =
            std::min<uint64_t>(parseInteger(generic->text).value_or(0), firstFixed);
    }
  }
  for (const Event& event : cpu.events) named_[event.pmu] |= countersIn(event.text(Key::Counter));
}

unsigned CounterLimits::general(const std::string& pmu) const {
  if (coreCounters_ > 0 && isCorePmu(pmu)) return coreCounters_;
  if (const auto found = listed_.find(pmu); found != listed_.end()) return found->second;
  if (const int counters = cpu_.drivers.counters(pmu); counters > 0)
    return std::min<unsigned>(counters, firstFixed);
  return named_.contains(pmu) ? std::bit_width(named_.at(pmu) & generalCounters) : 0;
}

Demand CounterLimits::demandOf(const Counter& counter) const {
  using Origin = Counter::Origin;
  const bool isFree =
      counter.origin == Origin::Software || counter.origin == Origin::Tool || counter.isLatency() ||
      contains(counter.pmu, "free_running") ||
      (counter.origin == Origin::Driver &&
       (!isCorePmu(counter.pmu) || needsSlotsLeader(counter) || lower(counter.eventName) == "slots"));
  if (isFree) return {};
  const unsigned count = general(counter.pmu);
  const uint64_t any = count == 0 ? generalCounters : (uint64_t{1} << count) - 1;
  const uint64_t own = counter.event != nullptr ? countersIn(counter.event->text(Key::Counter)) : 0;
  const bool isFixed = own > generalCounters;
  Demand demand{isFixed && counter.terms.empty() ? own : (own & any) != 0 ? own & any : any};
  const auto encoding = encodingOf(counter, cpu_);
  if (!encoding) return demand;
  const bool hasFixed = named_.contains(counter.pmu) && named_.at(counter.pmu) > generalCounters;
  const auto is = [&](std::string_view generic) {
    return isCorePmu(counter.pmu) && encoding->without("any").terms().size() == 1 &&
           cpu_.drivers.genericCode(generic) == encoding->get("event");
  };
  if (is("cycles") && (hasFixed || cpu_.architecture->family == "arm64"))
    demand.counters = any | cycleCounter;
  if (is("instructions") && hasFixed) demand.counters = any | instructionCounter;
  for (const auto& [term, value] : encoding->terms()) {
    if (listed("offcore_rsp ldlat frontend", term)) demand.registers.emplace_back(term, value);
    if (term == "config1" || term.starts_with("filter_"))
      demand.registers.emplace_back("filter", std::hash<std::string>()(term) + value);
  }
  // The filter terms of one event all go into the one filter register of its box.
  while (demand.registers.size() > 1 && demand.registers.back().first == "filter") {
    demand.registers[demand.registers.size() - 2].second += demand.registers.back().second;
    demand.registers.pop_back();
  }
  return demand;
}

bool CounterLimits::fit(const std::vector<const Demand*>& demands) {
  std::array<size_t, 64> holders{};
  holders.fill(SIZE_MAX);
  std::map<std::string_view, std::set<uint64_t>> registers;
  for (size_t at = 0; at < demands.size(); ++at) {
    uint64_t tried = 0;
    if (!place(demands, at, holders, tried)) return false;
    for (const auto& [name, value] : demands[at]->registers) {
      registers[name].insert(value);
      if (registers[name].size() > (name == "offcore_rsp" ? 2U : 1U)) return false;
    }
  }
  return true;
}

}  // namespace pmetric

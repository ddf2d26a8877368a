#pragma once

#include "arch/calculation.hpp"
#include "arch/counter_limits.hpp"

namespace pmetric {

struct PlanOptions {
  /// Whether the NMI watchdog holds a counter.
  bool watchdog = true;
  /// The number of general counters of a core, or 0 for what the files say.
  unsigned coreCounters = 0;
  /// False only where SMT is known to be off.
  bool smt = true;
};

/// What one formula needs counted.
struct Wish {
  const Calculation* calculation = nullptr;
  /// The MetricConstraint of its metric.
  std::string_view constraint;
};

/// The counters that serve some formulas.
struct Plan {
  struct Event {
    /// As `perf stat -e` takes it.
    std::string spelling;
    Counter counter;
    Demand demand;
  };
  /// Events of one PMU that are counted at the same time. The first leads.
  struct Group {
    std::vector<uint32_t> events;
    /// Whether it only runs once the watchdog is off.
    bool needsWatchdogCounter = false;
  };
  struct Place {
    uint32_t group = 0;
    uint32_t position = 0;
  };

  std::vector<Event> events;
  std::vector<Group> groups;
  /// For each wish, where each input of its calculation is counted.
  std::vector<std::vector<Place>> places;
  /// The wishes whose events would be counted together, were there enough counters.
  std::vector<size_t> oversized;
  /// PMUs whose number of counters is not known, and whose groups were therefore not merged.
  std::set<std::string> unknownPmus;

  /// What perf would open, leaving out the times that it keeps itself.
  size_t counters() const;
  /// The argument of `perf stat -e`.
  std::string eventList() const;
  bool needsSystemWide() const;
};

Plan planCounters(const Cpu& cpu, const std::vector<Wish>& wishes, const PlanOptions& options);

bool countsSlots(const Cpu& cpu, const Counter& counter);
/// The same for all spellings of one event.
std::string identityOf(const Cpu& cpu, const Counter& counter, std::string_view name);
/// An event of a formula as `perf stat -e` takes it, and prints it.
std::string perfSpelling(std::string_view name);

}  // namespace pmetric

#pragma once

#include "arch/cpu.hpp"

namespace pmetric {

/// What one event takes from its PMU while it is counted.
struct Demand {
  /// A bit for each counter that can count it; none if it needs no counter.
  uint64_t counters = 0;
  /// Registers that several events can only share if they give them the same value.
  std::vector<std::pair<std::string, uint64_t>> registers;

  bool needsGeneralCounter() const { return counters != 0 && counters >> 32U == 0; }
};

/// The counters of a CPU's PMUs, from counter.json, the events' Counter lists and our driver data.
class CounterLimits {
 public:
  /// A `coreCounters` above 0 is taken for the number of general counters of a core.
  explicit CounterLimits(const Cpu& cpu, unsigned coreCounters = 0);

  /// The number of general counters, or 0 if it is not known.
  unsigned general(const std::string& pmu) const;
  Demand demandOf(const Counter& counter) const;
  /// Whether a PMU can count some events all at once.
  static bool fit(const std::vector<const Demand*>& demands);

 private:
  const Cpu& cpu_;
  unsigned coreCounters_;
  std::map<std::string, unsigned, std::less<>> listed_;
  /// By PMU, the counters that its events name.
  std::map<std::string_view, uint64_t> named_;
};

/// Whether it is a part of Intel's top-down register, which is only read in a group that `slots` leads.
bool needsSlotsLeader(const Counter& counter);

}  // namespace pmetric

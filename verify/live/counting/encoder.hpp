#pragma once

#include "verify/live/counting/machine.hpp"

namespace pmetric {

/// One event on one PMU, as perf_event_open takes it.
struct Opening {
  /// Null for a software event.
  const SystemPmu* pmu = nullptr;
  uint32_t type = 0;
  std::array<uint64_t, 3> config{};
  bool perPackage = false;
};

/// An opening for each PMU of the machine that has the event, or what the machine lacks.
/// `parameter` stands for each '?'.
tl::expected<std::vector<Opening>, std::string> encode(const Cpu& cpu, const Counter& counter,
                                                       const Machine& machine, unsigned parameter = 0);

}  // namespace pmetric

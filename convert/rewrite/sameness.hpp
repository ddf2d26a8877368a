#pragma once

#include "verify/symbolic/equivalence.hpp"

namespace pmetric {

struct Difference {
  MetricId metric = noIndex;
  std::string reason;
};

/// The metrics of a CPU that are not proved to show the same value and threshold, from no other events,
/// after their text was edited. One that only differs because an inner metric does is left out.
std::vector<Difference> differencesBetween(const Cpu& before, const Cpu& after, Solver& solver);

}  // namespace pmetric

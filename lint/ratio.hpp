#pragma once

#include "lint/words.hpp"

namespace pmetric {

/// A formula that is one sum of counts over another, times constants.
struct Ratio {
  struct Side {
    /// The leaves of the CPU's graph that it adds up.
    std::vector<NodeId> events;
    /// What they all count, as far as their names agree.
    Counted counted;
    std::string words;
  };

  Side above;
  Side below;
  /// Whether a constant other than a power of ten multiplies what is below the line.
  bool widened = false;
};

/// Looks through references, and through a conditional whose other arm is a constant.
std::optional<Ratio> ratioOf(const Cpu& cpu, const Metric& metric);

/// The constant that a sound formula divides by, apart from its powers of ten. `#slots` counts as 8.
double widthBelow(const Cpu& cpu, const Metric& metric);

}  // namespace pmetric

#pragma once

#include <bitset>

#include "arch/cpu.hpp"

namespace pmetric {

/// Nearly always tells formulas apart, and is the same however sums and products are ordered or multiplied
/// out. It only finds candidates: a proof has the last word.
struct Signature {
  /// The formula's value modulo a prime, with arbitrary values for the events. It is a fraction, to save
  /// inverting each divisor.
  uint64_t above = 0;
  uint64_t below = 1;
  /// A bit for each event that the formula needs, and for each factor that must not be zero.
  std::bitset<512> needs;
  /// A bit for each of its own factors.
  std::bitset<512> factors;

  static Signature combine(Op op, const Signature& a, const Signature& b);
  /// The fraction as one number.
  uint64_t value() const;
};

/// One for each node of the CPU's graph.
std::vector<Signature> signaturesOf(const Cpu& cpu);

}  // namespace pmetric

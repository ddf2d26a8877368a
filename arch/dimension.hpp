#pragma once

#include <cstdint>

namespace pmetric {

struct Cpu;

/// What can be read off a formula about its size, without knowing any count.
struct Dimension {
  /// A run k times as long multiplies the value by k to this power.
  int degree = 0;
  /// The power of time in it: -1 for a rate.
  int time = 0;
  /// The powers of ten that its round constants amount to: 2 for `100 * a / b`.
  int decade = 0;
  /// The product of all its constants, with time in seconds. Of a sum, that of the largest term.
  double factor = 1;
  /// Whether terms that are added, compared or chosen between, here or further down, differ in each of the
  /// above.
  bool mixedDegree = false;
  bool mixedTime = false;
  bool mixedDecade = false;
  /// Whether a constant beside a count, as in `1 + count`, was taken for a guard against zero and left out.
  bool guarded = false;
  /// Whether it depends on no event.
  bool constant = false;

  /// Zero fits beside anything.
  bool isZero() const { return factor == 0; }
};

/// Gives a dimension to each node of the CPU's graph that has none yet.
void measureGraph(Cpu& cpu);

}  // namespace pmetric

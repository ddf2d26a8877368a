#pragma once

#include "verify/live/judging/wiring.hpp"

namespace pmetric {

/// The counts of one formula in one block.
struct Sample {
  Sample(const Wiring& wiring, const RowIndex& index, const Block& block);

  /// Tries the other copies of its events, and the block's own length for duration_time, until `value` is
  /// what perf printed. Leaves all as it was, and returns false, if none gives that.
  bool reproduce(const CountRow& printed, double scale);

  std::vector<double> counts;
  /// Before ScaleUnit.
  double value = NAN;
  /// The first row without a count, or null.
  const CountRow* lacking = nullptr;
  /// How far, as a share of the whole, multiplexing and a short run can move a ratio of these counts.
  double noise = 0;

 private:
  const Wiring& wiring_;
  const RowIndex& index_;
  const Block& block_;
  /// The relative error that printing has put into the counts.
  double rounding_ = 0;
};

/// The noise of a count that ran for this share of a run, whose length may be NaN.
double noiseOf(double running, double seconds);

}  // namespace pmetric

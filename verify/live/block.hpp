#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace pmetric {

/// One row of `perf stat`, or one of our own counts. It has an event, a printed metric, or both.
struct CountRow {
  enum class State : uint8_t {
    Counted,
    /// It was opened, and never got a counter.
    NotCounted,
    /// The machine lacks it.
    NotSupported,
    /// It was not opened, for a reason that is no fault of the files.
    Withheld,
  };

  /// "CPU3", "S0" or the like.
  std::string scope;
  /// As perf prints it.
  std::string event;
  State state = State::Counted;
  /// After scaling for multiplexing, in `unit`.
  double count = 0;
  std::string unit;
  /// Half of the last digit that was printed, if that lies after the point.
  double rounding = 0;
  /// The share of the time for which it was counted.
  double running = 1;
  /// Only our own counts have these: the group, from 1; the PMUs summed; the pass, from 0; and why there is
  /// no count.
  uint32_t group = 0;
  uint32_t instances = 0;
  uint32_t pass = 0;
  std::string why;

  std::string metric;
  double printed = NAN;
  double printedRounding = 0;
  /// False where CSV leaves a value out.
  bool hasPrinted = false;

  size_t line = 0;
};

/// The rows of one run, or of one interval.
struct Block {
  std::vector<CountRow> rows;
  /// The end of the interval, in seconds; NaN for a whole run.
  double time = NAN;
  /// Its length by the timestamps or by "seconds time elapsed", or NaN.
  double seconds = NAN;
  /// Whether it is the total that perf prints after the intervals.
  bool isSummary = false;
};

/// What must be said about counts of our own.
struct RunOutcome {
  /// How the workload failed, if it did.
  std::string failure;
  bool interrupted = false;
  bool userOnly = false;
  bool usesListedLatency = false;
};

using BlockSink = std::function<void(const Block&)>;

}  // namespace pmetric

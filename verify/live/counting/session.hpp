#pragma once

#include "verify/live/counting/counters.hpp"

namespace pmetric {

struct CountingOptions {
  /// None for the built-in workloads.
  std::vector<std::string> command;
  bool outputToError = false;
  /// In seconds; 0 for one block of the whole run.
  double interval = 0;
  unsigned repeats = 1;
  /// 0 is one for a command, and as many as the groups need for the built-in workloads.
  unsigned passes = 0;
  std::function<void(size_t run, size_t runs)> progress;
};

/// Runs the workload with a plan's counters open, and hands over the counts.
RunOutcome count(const CountingTarget& target, const Plan& plan, const CountingOptions& options,
                 const BlockSink& sink);

}  // namespace pmetric

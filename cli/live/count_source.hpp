#pragma once

#include "cli/loading.hpp"
#include "cli/report.hpp"
#include "verify/live/judging/judge.hpp"

namespace pmetric {

/// Where `live` gets its counts: a recording, or this machine's counters.
class CountSource {
 public:
  virtual ~CountSource() = default;
  /// Hands over each block, and adds what went wrong on the way to the report.
  virtual RunOutcome produce(const Cpu& cpu, const JudgeOptions& judging, const BlockSink& sink,
                             Report& report) = 0;

  /// What it knows of the machine that counted.
  MachineFacts machine;
  bool builtInWorkload = false;
  /// Why it may have given nothing to judge.
  std::string whyEmpty;
};

std::unique_ptr<CountSource> openRecording(const Options& options, Console& console);
std::unique_ptr<CountSource> openCounters(const Options& options, Console& console);

}  // namespace pmetric

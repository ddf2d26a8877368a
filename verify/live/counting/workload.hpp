#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <csignal>
#include <string>
#include <vector>

namespace pmetric {

/// Mispredicted branches, cache and TLB misses, streaming, floating point, system calls and page faults.
void runBuiltInWorkloads();

/// A child process that waits to be released, so that counters can be attached to it first.
/// While it lives, SIGINT and SIGTERM end it and not us.
class Workload {
 public:
  /// No command means the built-in workloads.
  Workload(const std::vector<std::string>& command, bool outputToError);
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  ~Workload();

  pid_t pid() const { return pid_; }
  /// Refuses a command that cannot be run.
  void release();
  /// Returns whether it has ended.
  bool wait(double seconds);
  /// How it ended, if it failed.
  std::string failure() const;

  bool interrupted = false;
  rusage usage{};

 private:
  void stop();

  std::string name_;
  pid_t pid_ = -1;
  int channel_ = -1;
  int status_ = 0;
  bool ended_ = false;
  sigset_t awaited_{};
  sigset_t oldMask_{};
};

}  // namespace pmetric

#pragma once

#include <sys/types.h>

#include "verify/live/block.hpp"
#include "verify/live/counting/encoder.hpp"
#include "verify/live/plan.hpp"

namespace pmetric {

struct CountingTarget {
  const Cpu& cpu;
  const Machine& machine;
  bool systemWide = false;
  /// Why the files' own events must not be opened here, if they must not.
  std::string foreign;
};

/// The open counters of some groups of a plan. They count from `start`, or from the task's exec.
class OpenCounters {
 public:
  OpenCounters(const CountingTarget& target, const Plan& plan, const std::vector<size_t>& groups, pid_t task,
               bool taskExecs);
  OpenCounters(const OpenCounters&) = delete;
  OpenCounters& operator=(const OpenCounters&) = delete;
  ~OpenCounters();

  void start() const;
  /// A row for each event, with what it counted since the last call.
  std::vector<CountRow> read();

  /// Whether the kernel only let us count user space.
  bool userOnly = false;
  /// Whether a retirement latency was taken from the files.
  bool usesListedLatency = false;

 private:
  struct Descriptor {
    int number = -1;
    size_t row = 0;
    bool leads = false;
    /// The count and the times enabled and running, as last read.
    std::array<uint64_t, 3> last{};
  };
  struct Member {
    size_t row;
    const Counter* counter;
    Opening opening;
  };

  /// A group on one PMU, and the CPUs to open it on.
  struct Batch {
    std::vector<Member> members;
    std::vector<int> cpus;
  };

  /// Adds the rows of a group, and returns what is to be opened for them.
  std::vector<Batch> addGroup(const Plan& plan, size_t group, unsigned parameter);
  void openWeakly(const Batch& batch);
  /// False if the members do not fit in one group.
  bool openTogether(const Batch& batch);
  void closeFrom(size_t first);
  void giveUp(const Member& member, int error);

  const CountingTarget& target_;
  pid_t task_;
  bool startsOnExec_;

  std::vector<CountRow> rows_;
  std::vector<Descriptor> descriptors_;
};

}  // namespace pmetric

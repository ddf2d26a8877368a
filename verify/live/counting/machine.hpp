#pragma once

#include "arch/calculation.hpp"

namespace pmetric {

/// A PMU as sysfs shows it.
struct SystemPmu {
  std::string name;
  Path path;
  uint32_t type = 0;
  bool isCore = false;
  /// The CPUs to open it on; none for all.
  std::vector<int> cpus;
  /// Whether it counts a part of the machine, and never one task.
  bool needsCpus = false;
};

/// What sysfs and /proc say about the machine that we run on.
class Machine {
 public:
  /// An empty `cpuid` is read from the machine.
  Machine(Path sysfs, const std::string& cpuid);

  /// A file of sysfs without the spaces around it, or nothing.
  static std::string read(const Path& file);
  /// Its literals; one that it does not give is left out.
  MachineFacts facts(bool systemWide) const;
  /// Equal for the CPUs of one die of one package.
  std::string packageOf(int cpu) const;
  /// How many values '?' takes in an event's name.
  unsigned parameters(std::string_view event) const;

  std::string id;
  std::vector<SystemPmu> pmus;
  std::vector<int> online;
  bool watchdog = false;

 private:
  size_t distinct(const char* topologyFile) const;

  Path sysfs_;
  Path cpus_;
};

}  // namespace pmetric

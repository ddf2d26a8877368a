#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "arch/toml.hpp"

namespace pmetric {

/// Which CPUs a row of a data file is about.
struct CpuFilter {
  /// Reads the keys `arch` and `cpuids`.
  static CpuFilter from(const Toml& row);

  bool admitsArchitecture(std::string_view name) const;
  bool admitsId(std::string_view cpuid) const;

  std::string architecture;
  /// Globs over CPU ids; none means all.
  std::vector<std::string> cpuids;
};

/// What a kernel driver defines for a PMU, and no JSON file shows. arch/data/kernel.toml explains the keys.
struct KernelPmu {
  using Terms = std::map<std::string, int, std::less<>>;

  std::vector<std::string> names;
  CpuFilter filter;
  bool core = false;
  /// Lists are space-separated.
  std::optional<std::string> events;
  /// The width of each term in bits, or 0 where it is not known.
  std::optional<Terms> terms;
  /// Why the PMU's events cannot be known, if so.
  std::string unknowable;
  /// Generic names with the event code that the driver gives them.
  std::map<std::string, uint64_t, std::less<>> generic;
  int counters = 0;
  int until = 0;
  std::string source;

  bool named(std::string_view written) const;
};

struct Kernel {
  /// What we know of Linux's drivers.
  static const Kernel& builtIn();
  /// Adds the [[pmu]] rows of a file.
  void extend(const Toml& rows);

  std::vector<KernelPmu> pmus;
};

}  // namespace pmetric

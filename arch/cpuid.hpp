#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arch/pattern.hpp"
#include "grammar/perf_version.hpp"

namespace pmetric {

/// The folder names under `arch` that perf knows as architectures.
constexpr std::string_view knownArchitectures = "arm64 loongarch nds32 powerpc riscv s390 x86";

/// The first column of a mapfile row, or the argument of strcmp_cpuid_str, under its architecture's
/// matching rule (arch/*/util/header.c).
class CpuidPattern {
 public:
  CpuidPattern(std::string_view architecture, std::string text, const PerfVersion& perf);

  /// Why perf cannot use the pattern; empty if it can.
  std::string error() const;
  bool matches(std::string cpuid) const;
  /// Ids that the pattern matches, in the form in which perf prints them. None if it can match no CPU.
  std::vector<std::string> samples() const;
  /// How perf prints an id of this architecture.
  std::string_view idForm() const;

 private:
  bool isPrintable(std::string_view cpuid) const;
  bool namesStepping() const;

  std::string architecture_;
  std::string text_;
  const PerfVersion* perf_;
  /// Absent where ids are compared as numbers.
  std::optional<Pattern> regex_;
};

/// The architecture that an id or a pattern is written for, or nothing.
std::string_view architectureOfId(std::string_view cpuid);

}  // namespace pmetric

#pragma once

#include <array>

#include "arch/selection.hpp"
#include "verify/symbolic/equivalence.hpp"

namespace pmetric {

/// How one metric differs between two states.
struct MetricChange {
  /// Gravest first.
  enum class Kind : uint8_t { Changed, Removed, Unknown, Added, Renamed, Rewritten };
  static constexpr std::array kinds{Kind::Changed, Kind::Removed, Kind::Unknown,
                                    Kind::Added,   Kind::Renamed, Kind::Rewritten};
  /// Something besides the value that differs.
  struct Aspect {
    /// "threshold", "unit", "groups" or "events".
    std::string_view name;
    /// For groups and events, only those that the other state lacks.
    std::string before;
    std::string after;
  };

  Kind kind = Kind::Changed;
  std::string cpu;
  /// Either may be null.
  const Metric* before = nullptr;
  const Metric* after = nullptr;
  /// For Changed, with counts that show it unless one state has an error. For Unknown, with the reason.
  Comparison comparison;
  /// For a changed metric whose own text is untouched: the inner metrics and events that are the cause.
  std::vector<std::string> causes;
  std::vector<Aspect> aspects;

  const Metric& metric() const { return after != nullptr ? *after : *before; }
};

constexpr std::string_view nameOf(MetricChange::Kind kind) {
  return std::array{
      "changed", "removed", "unknown", "added", "renamed", "rewritten"}[static_cast<size_t>(kind)];
}

struct Diff {
  /// By CPU, then by kind, then by name.
  std::vector<MetricChange> changes;
  size_t unchanged = 0;
  /// Metrics with the same text and an error in both states, whose values cannot be compared.
  size_t notCompared = 0;
};

/// Compares the CPUs of the same name, or with `pairOnlyCpus` the one CPU of each tree.
Diff diffTrees(const Tree& before, const Tree& after, bool pairOnlyCpus, const Selection& selection,
               unsigned jobs);

}  // namespace pmetric

#pragma once

#include <array>
#include <string>
#include <vector>

#include "grammar/finding.hpp"

namespace pmetric {

enum class Verdict : uint8_t { Proved, Conditional, Refuted, Unknown };

constexpr std::string_view nameOf(Verdict verdict) {
  return std::array{"proved", "conditional", "refuted", "unknown"}[static_cast<size_t>(verdict)];
}

/// Names with their counts.
using Witness = std::vector<std::pair<std::string, double>>;

/// "a = 1, b = 2, and 0 for the rest"
std::string describe(const Witness& witness);

/// The verdict on one property of one metric, or on one claim.
struct Result {
  struct Assumption {
    /// A claim.
    std::string text;
    /// The setting of the switches under which it is needed; empty for all.
    std::string when;
  };
  struct UsedFact {
    std::string text;
    std::string origin;

    bool operator==(const UsedFact&) const = default;
  };

  Verdict verdict = Verdict::Proved;
  /// What holds, what is wrong, or why neither is known.
  std::string detail;
  /// For Conditional.
  std::vector<Assumption> assumptions;
  /// Whether the assumptions say no more than the property itself.
  bool restatesClaim = false;
  std::vector<UsedFact> facts;
  /// For Refuted: counts that show it, and the value that they give, before ScaleUnit.
  Witness witness;
  std::optional<double> value;
  /// For Refuted: the metric whose own finding explains this result.
  std::string causedBy;

  std::string cpu;
  std::string pmu;
  /// Empty for a claim.
  std::string metric;
  std::string_view property;
  /// The text of a claim.
  std::string claim;
  /// For Refuted: the place at fault, where that is not the whole formula, and the next step.
  std::optional<Location> where;
  std::string advice;
  /// For Refuted: whether no value can be wrong because of it, so that its finding is a note.
  bool harmless = false;
};

}  // namespace pmetric

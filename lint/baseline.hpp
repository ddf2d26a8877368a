#pragma once

#include <array>
#include <functional>
#include <map>

#include "arch/toml.hpp"
#include "grammar/finding.hpp"

namespace pmetric {

/// The errors and warnings that a tree is known to have. They are kept by what they are about, and not by
/// their line or their wording, so that edits and new releases of pmetric leave them valid.
class Baseline {
 public:
  /// Whether a run would have given a rule's findings on a CPU.
  using Coverage = std::function<bool(std::string_view rule, std::string_view cpu)>;

  Baseline() = default;
  explicit Baseline(const Toml& file);

  /// Drops the known findings and returns how many. `stale` gets the number that the run no longer gives.
  size_t absorb(std::vector<Finding>& findings, const Coverage& covered, size_t& stale) const;
  /// Replaces what a run covers by its findings, and keeps the rest.
  void update(const std::vector<Finding>& findings, const Coverage& covered);
  std::string text() const;

 private:
  /// Rule, CPU, PMU and name.
  using Key = std::array<std::string, 4>;

  static Key keyOf(const Finding& finding);

  std::map<Key, size_t> counts_;
};

}  // namespace pmetric

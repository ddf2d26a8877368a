#pragma once

#include "arch/cpu.hpp"

namespace pmetric {

/// The top-down trees that a CPU's groups imply, one for each PMU.
class TopdownTree {
 public:
  using Metrics = std::vector<const Metric*>;

  explicit TopdownTree(const Cpu& cpu);

  /// Every metric of level 1 on the PMU of this one.
  const Metrics& levelOneBeside(const Metric& metric) const;
  /// Every metric in the group `<name>_group` on the PMU of this one.
  const Metrics& below(const Metric& metric) const;
  /// The shares that make up level 1, if this metric is the first of them; otherwise none.
  Metrics levelLedBy(const Metric& metric) const;
  /// The shares of the same whole that a node of the tree is split into, if there are at least two.
  Metrics childrenOf(const Metric& metric) const;

 private:
  /// The PMU, whether it is for sys/, and the parent's name in lower case, which level 1 has not.
  using Branch = std::tuple<std::string_view, bool, std::string>;

  const Metrics& membersOf(const Branch& branch) const;
  Metrics sharesAmong(const Metrics& metrics) const;

  const Cpu& cpu_;
  std::map<Branch, Metrics> branches_;
};

}  // namespace pmetric

#pragma once

#include "arch/tree.hpp"

namespace pmetric {

/// The metrics that `-M` asks for: names or groups, in any case. Nothing given means all.
class Selection {
 public:
  Selection() = default;
  explicit Selection(std::vector<std::string> names) : names_(std::move(names)) {}

  bool isAll() const { return names_.empty(); }
  bool picks(const Metric& metric) const;
  /// For each metric of a CPU, whether it is picked or is needed by one that is.
  std::vector<bool> withInner(const Cpu& cpu) const;
  /// Refuses a name that picks nothing in any of the trees.
  void requireMatches(const std::vector<const Tree*>& trees) const;

 private:
  std::vector<std::string> names_;
};

}  // namespace pmetric

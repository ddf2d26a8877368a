#pragma once

#include "arch/tree.hpp"

namespace pmetric {

/// The metrics that `-M` asks for: names or groups, in any case. Nothing given means all.
class Selection {
 public:
  Selection() = default;
  explicit Selection(const std::vector<std::string>& names);

  bool isAll() const { return names_.empty(); }
  bool picks(const Metric& metric) const;
  /// For each metric of a CPU, whether it is picked or is needed by one that is.
  std::vector<bool> withInner(const Cpu& cpu) const;
  /// A name that picks nothing in any of the trees, if there is one.
  std::optional<std::string> unmatched(const std::vector<const Tree*>& trees) const;
  /// Refuses such a name.
  void requireMatches(const std::vector<const Tree*>& trees) const;
  /// Refuses metrics that are too large to be worked out one by one, as `live` and `plan` do.
  void requireModest(const Cpu& cpu) const;

 private:
  /// Each in lower case, and as it was typed.
  std::map<std::string, std::string> names_;
};

}  // namespace pmetric

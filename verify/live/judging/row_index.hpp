#pragma once

#include "arch/cpu.hpp"
#include "verify/live/block.hpp"

namespace pmetric {

/// Finds the rows of a block that count an event of a formula, however each is spelt.
class RowIndex {
 public:
  RowIndex(const Cpu& cpu, const Block& block);

  /// The rows of a scope for an event, in order. `parameter` stands for each '?' in its name.
  std::vector<uint32_t> copiesOf(NodeId leaf, const std::string& scope, unsigned parameter) const;
  /// The PMU that a row names, if it does.
  const std::string& pmuOf(uint32_t row) const { return names_[row].pmu; }
  /// What makes a row's count the number that formulas get.
  double factorOf(uint32_t row) const { return factors_[row]; }
  /// Those of rows with events, in order of appearance.
  const std::vector<std::string>& scopes() const { return scopes_; }

 private:
  struct Name {
    std::string pmu;
    /// The event and its terms, in a fixed order.
    std::string what;
    /// Those that change what is counted, sorted.
    std::string modifiers;
    /// As a formula would spell it, without modifiers.
    std::string bare;
  };

  static Name nameOf(std::string text, const Cpu& cpu);
  bool fits(const Name& row, const Name& wanted, const Counter& counter) const;

  const Cpu& cpu_;
  bool countsKernel_ = false;
  std::vector<Name> names_;
  std::vector<double> factors_;
  std::vector<std::string> scopes_;
  /// Both by scope first. Times are in the scope "", since the row of one CPU serves all.
  std::multimap<std::pair<std::string, std::string>, uint32_t> byName_;
  std::multimap<std::pair<std::string, std::string>, uint32_t> byIdentity_;
};

}  // namespace pmetric

#pragma once

#include <functional>

#include "arch/cpu.hpp"

namespace pmetric {

/// What formulas can ask about a machine, as far as it is known.
struct MachineFacts {
  /// By a literal in lower case, or by a label such as "source_count(a)".
  std::map<std::string, double> values;
  std::string cpuid;
  /// Answers has_event. Without it, the CPU's files and drivers do.
  std::function<bool(NodeId leaf)> hasEvent;

  double value(const std::string& name, double otherwise) const;
};

/// perf puts the number of a chip or a core in place of each '?' in an event's name.
std::string withParameter(std::string_view name, unsigned parameter);

/// One formula of a CPU with the machine's answers put in, to be worked out for many counts.
class Calculation {
 public:
  Calculation(const Cpu& cpu, NodeId root, const MachineFacts& machine);

  /// An event that perf would open.
  struct Input {
    NodeId leaf = noNode;
    SymbolId symbol = 0;
    /// Whether the formula takes its source_count, and not its count.
    bool isSourceCount = false;
  };

  const std::vector<Input>& inputs() const { return inputs_; }
  /// The literals and probes that the value depends on and that have no answer, as a user would name them.
  const std::vector<std::string>& unanswered() const { return unanswered_; }
  /// `counts` has one value for each input.
  double value(std::span<const double> counts) const;
  /// For a comparison, its operator and the values of its two sides.
  std::optional<std::tuple<double, Op, double>> comparison(std::span<const double> counts) const;

 private:
  /// The value of each node, until the next call; none if perf gives up.
  std::span<const double> values(std::span<const double> counts) const;

  const PerfVersion* perf_;
  Expression expression_;
  std::vector<double> answers_;
  std::vector<Input> inputs_;
  std::vector<std::string> unanswered_;
};

}  // namespace pmetric

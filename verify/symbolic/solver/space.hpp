#pragma once

#include <map>

#include "arch/cpu.hpp"
#include "arch/encoding.hpp"

namespace pmetric {

using VariableId = SymbolId;

/// Something that formulas depend on. Two names for one encoding on one PMU are one variable.
struct Variable {
  enum class Kind : uint8_t {
    /// Grows with the run: an event's count, or a time.
    Count,
    /// A retirement latency, or any other number that is not negative.
    Average,
    Literal,
    /// 0 or 1: #smt_on and its kind, has_event and strcmp_cpuid_str.
    Switch,
  };

  Kind kind = Kind::Count;
  NodeId leaf = noNode;
  /// Of an event: the first counter seen for it, and its encoding if that is known.
  Counter counter;
  std::optional<Encoding> encoding;
  /// Every spelling seen.
  std::vector<std::string> names;

  /// Every literal that counts something is; the TSC rate is 0 off x86.
  bool isAtLeastOne() const { return kind == Kind::Literal && names[0] != "#system_tsc_freq"; }
};

/// The values of some switches.
using Setting = std::vector<std::pair<VariableId, bool>>;

/// A formula under one setting of its switches.
struct Case {
  Setting setting;
  NodeId node = noNode;
};

/// Formulas of one or more CPUs over shared variables, and the statements that we build from them.
/// A statement holds where its value is defined and not zero.
class Space {
 public:
  /// Past this many nodes a formula is left unknown, which keeps the work on a long chain linear.
  static constexpr size_t largestFormula = 4000;

  static constexpr std::string_view refusal =
      "the formula has over 4000 operations, or uses perf 6.1's bitwise logic on counts";

  /// The copy of a node of a CPU's graph; noNode for the reason in `refusal`.
  NodeId import(const Cpu& cpu, NodeId node);
  NodeId addVariable(Variable::Kind kind, const std::string& name);

  const Graph& graph() const { return graph_; }
  const Node& operator[](NodeId id) const { return graph_[id]; }
  const std::vector<Variable>& variables() const { return variables_; }
  /// The dimension of a node that was imported, or that stems from one.
  const Dimension& dimension(NodeId id) const { return dimensions_[id]; }
  /// Those of a node, in order.
  std::vector<VariableId> variablesOf(NodeId id) const;

  NodeId number(double value) { return record(graph_.number(value)); }
  /// Folds what can be folded without rounding.
  NodeId add(Op op, NodeId a, NodeId b = 0, NodeId c = 0);
  NodeId compare(NodeId a, Op op, double bound) { return add(op, a, number(bound)); }
  NodeId both(NodeId a, NodeId b) { return add(Op::And, a, b); }
  NodeId either(NodeId a, NodeId b) { return add(Op::Or, a, b); }
  /// Holds where the statement is defined and false.
  NodeId negation(NodeId a) { return add(Op::Xor, a, number(1)); }
  NodeId differ(NodeId a, NodeId b) { return either(add(Op::Less, a, b), add(Op::Greater, a, b)); }
  /// 1 or 0, never undefined itself.
  NodeId isDefined(NodeId a) { return add(Op::If, number(0), add(Op::Subtract, a, a), number(1)); }

  /// Rebuilds a formula from the leaves up. `change` sees each node with its new operands, and returns what
  /// stands for it, or noNode to keep it.
  NodeId rewrite(NodeId root, const std::function<NodeId(NodeId original, const Node& rebuilt)>& change);
  /// The formula under each setting of its switches. Past 64 cases, the other switches stay variables.
  std::vector<Case> cases(NodeId root);

  /// The statement that the switches have a setting.
  NodeId holds(const Setting& setting);

  std::string print(NodeId id, size_t limit = 400) const;
  /// "#smt_on = 1, #core_wide = 0"
  std::string describe(const Setting& setting) const;

 private:
  NodeId record(NodeId id);
  NodeId leafFor(const Cpu& cpu, SymbolId symbol);

  Graph graph_;
  std::vector<Dimension> dimensions_;
  std::vector<Variable> variables_;
  tsl::robin_map<std::string, VariableId> variableIds_;
  std::map<const Cpu*, std::vector<NodeId>> imported_;
};

}  // namespace pmetric

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pmetric {

using NodeId = uint32_t;
using SymbolId = uint32_t;
constexpr NodeId noNode = UINT32_MAX;

enum class Op : uint8_t {
  Number,
  // Leaves that stand for a symbol.
  Name,
  Literal,
  SourceCount,
  HasEvent,
  CpuId,
  // One operand. Only syntax trees hold a Group.
  Group,
  Negate,
  // Two operands. Only claims hold LessEqual, GreaterEqual and Equal.
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  Equal,
  And,
  Xor,
  Or,
  Min,
  Max,
  Ratio,
  // `operands[0] if operands[1] else operands[2]`
  If,
};

constexpr bool isSymbol(Op op) {
  return op >= Op::Name && op <= Op::CpuId;
}
constexpr bool isComparison(Op op) {
  return op >= Op::Less && op <= Op::Equal;
}
constexpr bool isLogic(Op op) {
  return op >= Op::And && op <= Op::Or;
}
constexpr bool isInfix(Op op) {
  return op >= Op::Add && op <= Op::Or;
}
constexpr bool isCall(Op op) {
  return op >= Op::Min && op <= Op::Ratio;
}
constexpr size_t arity(Op op) {
  return op <= Op::CpuId ? 0 : op <= Op::Negate ? 1 : op < Op::If ? 2 : 3;
}

/// The operator or function name as it is typed.
std::string_view spelling(Op op);
/// How tightly perf's run-time parser binds; greater is tighter.
int precedence(Op op);

struct Node {
  Op op = Op::Number;
  SymbolId symbol = 0;
  std::array<NodeId, 3> operands{};
  double number = 0;

  NodeId left() const { return operands[0]; }
  NodeId right() const { return operands[1]; }
  NodeId whenTrue() const { return operands[0]; }
  NodeId condition() const { return operands[1]; }
  NodeId whenFalse() const { return operands[2]; }
  std::span<const NodeId> children() const { return {operands.data(), arity(op)}; }
  bool is(double value) const { return op == Op::Number && number == value; }
};

/// An input of a formula: a name without its backslashes, a literal with its '#', or the argument of
/// source_count, has_event or strcmp_cpuid_str.
struct Symbol {
  Op op = Op::Name;
  std::string name;

  /// As a user would name it: "a", "#smt_on" or "has_event(a)".
  std::string label() const;
};

/// Operands come before their users, so every pass is a loop and no input can exhaust the stack.
struct Expression {
  std::vector<Node> nodes;
  std::vector<Symbol> symbols;

  const Node& operator[](NodeId id) const { return nodes[id]; }
  NodeId root() const { return static_cast<NodeId>(nodes.size() - 1); }
  /// The nodes that `roots` depend on, themselves included, in order. Stops early past `limit` nodes.
  std::vector<NodeId> reachable(std::span<const NodeId> roots, size_t limit = SIZE_MAX) const;
  std::vector<NodeId> reachable(NodeId from, size_t limit = SIZE_MAX) const {
    return reachable({&from, 1}, limit);
  }
  /// The formula below `root` on its own. `origins` gets, for each of its nodes, the node that it copies.
  Expression extract(NodeId root, std::vector<NodeId>& origins) const;
};

}  // namespace pmetric

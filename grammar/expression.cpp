#include "grammar/expression.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pmetric {

std::string_view spelling(Op op) {
  static constexpr std::array<std::string_view, static_cast<size_t>(Op::If) + 1> spellings{
      "",          "",
      "",          "source_count",
      "has_event", "strcmp_cpuid_str",
      "",          "-",
      "+",         "-",
      "*",         "/",
      "%",         "<",
      ">",         "<=",
      ">=",        "==",
      "&",         "^",
      "|",         "min",
      "max",       "d_ratio",
      "if"};
  return spellings[static_cast<size_t>(op)];
}

int precedence(Op op) {
  switch (op) {
    case Op::If: return 0;
    case Op::Or: return 1;
    case Op::Xor: return 2;
    case Op::And: return 3;
    case Op::Add:
    case Op::Subtract: return 5;
    case Op::Multiply:
    case Op::Divide:
    case Op::Modulo: return 6;
    case Op::Negate: return 7;
    default: return isComparison(op) ? 4 : 8;
  }
}

std::string Symbol::label() const {
  return op == Op::Name || op == Op::Literal ? name : fmt::format("{}({})", spelling(op), name);
}

Expression Expression::extract(NodeId root, std::vector<NodeId>& origins) const {
  origins = reachable(root);
  Expression part;
  for (const NodeId id : origins) {
    Node& node = part.nodes.emplace_back(nodes[id]);
    for (size_t at = 0; at < arity(node.op); ++at)
      node.operands[at] = std::ranges::lower_bound(origins, node.operands[at]) - origins.begin();
    if (!isSymbol(node.op)) continue;
    part.symbols.push_back(symbols[node.symbol]);
    node.symbol = part.symbols.size() - 1;
  }
  return part;
}

std::vector<NodeId> Expression::reachable(std::span<const NodeId> roots, size_t limit) const {
  // The marks outlive the call, so that a small walk in a large graph costs only its own size.
  thread_local std::vector<bool> seen;
  if (seen.size() < nodes.size()) seen.resize(2 * nodes.size());
  std::vector<NodeId> found;
  const auto visit = [&](NodeId id) {
    if (!seen[id]) found.push_back(id);
    seen[id] = true;
  };
  std::ranges::for_each(roots, visit);
  for (size_t next = 0; next < found.size() && found.size() <= limit; ++next) {
    std::ranges::for_each(nodes[found[next]].children(), visit);
  }
  for (const NodeId id : found) seen[id] = false;
  std::ranges::sort(found);
  return found;
}

}  // namespace pmetric

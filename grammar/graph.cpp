#include "grammar/graph.hpp"

#include <bit>

namespace pmetric {

size_t Graph::Hash::operator()(const Node& node) const {
  auto hash = std::bit_cast<uint64_t>(node.number);
  for (const uint32_t part :
       {static_cast<uint32_t>(node.op), node.symbol, node.operands[0], node.operands[1], node.operands[2]}) {
    hash = (hash ^ (hash >> 32U) ^ part) * 0x9e3779b97f4a7c15U;
  }
  return hash ^ (hash >> 32U);
}

bool Graph::Same::operator()(const Node& a, const Node& b) const {
  return a.op == b.op && a.symbol == b.symbol && a.operands == b.operands &&
         std::bit_cast<uint64_t>(a.number) == std::bit_cast<uint64_t>(b.number);
}

NodeId Graph::intern(const Node& node) {
  const auto [found, added] = ids_.try_emplace(node, static_cast<NodeId>(nodes.size()));
  if (added) nodes.push_back(node);
  return found->second;
}

NodeId Graph::addSymbol(Symbol symbol) {
  const Node leaf{.op = symbol.op, .symbol = static_cast<SymbolId>(symbols.size())};
  symbols.push_back(std::move(symbol));
  return intern(leaf);
}

NodeId Graph::add(Op op, NodeId a, NodeId b, NodeId c) {
  if (op == Op::Group) return a;
  if (op == Op::Negate && nodes[a].op == Op::Number) return number(-nodes[a].number);
  return intern({.op = op, .operands = {a, arity(op) > 1 ? b : 0, arity(op) > 2 ? c : 0}});
}

std::vector<NodeId> Graph::insert(const Expression& formula, std::span<const NodeId> leaves) {
  std::vector<NodeId> copies(formula.nodes.size());
  for (NodeId id = 0; id < copies.size(); ++id) {
    const Node& node = formula[id];
    const auto [a, b, c] = node.operands;
    copies[id] = node.op == Op::Number ? number(node.number)
                 : isSymbol(node.op)   ? leaves[node.symbol]
                                       : add(node.op, copies[a], copies[b], copies[c]);
  }
  return copies;
}

}  // namespace pmetric

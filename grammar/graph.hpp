#pragma once

#include <tsl/robin_map.h>

#include "grammar/expression.hpp"

namespace pmetric {

/// Formulas with their names bound. Equal subtrees are one node, so equal ids mean equal formulas,
/// and an expanded metric costs no more than its text.
class Graph : public Expression {
 public:
  /// Adds a new symbol, whether or not one of that name exists, and returns its leaf.
  NodeId addSymbol(Symbol symbol);
  NodeId number(double value) { return intern({.number = value}); }
  NodeId add(Op op, NodeId a, NodeId b = 0, NodeId c = 0);

  /// Copies a formula in, with `leaves[s]` for its symbol s. Returns the copy of each of its nodes.
  std::vector<NodeId> insert(const Expression& formula, std::span<const NodeId> leaves);

 private:
  struct Hash {
    size_t operator()(const Node& node) const;
  };
  struct Same {
    bool operator()(const Node& a, const Node& b) const;
  };

  NodeId intern(const Node& node);

  tsl::robin_map<Node, NodeId, Hash, Same> ids_;
};

}  // namespace pmetric

#include "verify/symbolic/solver/query.hpp"

#include <cmath>

#include "grammar/evaluate.hpp"
#include "verify/symbolic/solver/exact.hpp"

namespace pmetric {

Query::Query(const Space& space, NodeId statement) {
  tsl::robin_map<NodeId, NodeId> copies(256);
  for (std::vector<NodeId> pending{statement}; !pending.empty();) {
    const NodeId id = pending.back();
    Node node = space[id];
    size_t ready = 0;
    for (; ready < arity(node.op); ++ready) {
      const auto copy = copies.find(node.operands[ready]);
      if (copy == copies.end()) break;
      node.operands[ready] = copy->second;
    }
    if (ready < arity(node.op)) {
      pending.push_back(node.operands[ready]);
      continue;
    }
    pending.pop_back();
    if (isSymbol(node.op)) {
      variables.push_back(node.symbol);
      kinds.push_back(space.variables()[node.symbol].kind);
      node.symbol = static_cast<SymbolId>(variables.size() - 1);
    }
    copies[id] = static_cast<NodeId>(nodes.size());
    nodes.push_back(node);
  }
}

bool Query::holdsAt(std::span<const double> inputs) const {
  std::vector<double> values;
  return !evaluate(*this, inputs, newestPerf(), values) && std::isfinite(values.back()) &&
         values.back() != 0 && holdsExactly(*this, inputs);
}

Point Query::pointAt(std::span<const double> inputs) const {
  Point point;
  for (size_t at = 0; at < variables.size(); ++at) point[variables[at]] = inputs[at];
  return point;
}

double valueAt(const Space& space, NodeId node, const Point& point) {
  const Query query(space, node);
  std::vector<double> inputs;
  inputs.reserve(query.variables.size());
  for (const VariableId variable : query.variables)
    inputs.push_back(point.contains(variable) ? point.at(variable) : 0);
  std::vector<double> values;
  return evaluate(query, inputs, newestPerf(), values) ? NAN : values.back();
}

}  // namespace pmetric

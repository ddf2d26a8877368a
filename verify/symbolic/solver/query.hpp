#pragma once

#include "verify/symbolic/solver/space.hpp"

namespace pmetric {

/// A value for each of some variables.
using Point = std::map<VariableId, double>;

/// A statement cut out of its space. Its nodes and symbols are numbered in the order in which they are met
/// from the root, so that the same question is the same query on every CPU.
struct Query : Expression {
  Query(const Space& space, NodeId statement);

  /// Whether it holds in perf's own arithmetic, and over the rationals too.
  bool holdsAt(std::span<const double> inputs) const;
  Point pointAt(std::span<const double> inputs) const;

  /// For each symbol.
  std::vector<VariableId> variables;
  std::vector<Variable::Kind> kinds;
};

/// The value that perf's evaluator gives a node. A variable that the point lacks is 0.
double valueAt(const Space& space, NodeId node, const Point& point);

}  // namespace pmetric

#pragma once

#include <map>

#include "grammar/graph.hpp"
#include "verify/symbolic/solver/exact.hpp"

namespace pmetric {

/// Writes each formula as a constant times a core. Two that only differ in where their positive factors
/// stand, as `100 * max(a, 1)` and `max(100 * a, 100)` do, get the same form, so no solver is needed.
class ScaledForms {
 public:
  struct Form {
    Rational factor = 1;
    NodeId core = noNode;

    bool operator==(const Form& other) const { return factor == other.factor && core == other.core; }
  };

  /// `source` may grow between calls.
  explicit ScaledForms(const Expression& source) : source_(source), one_(cores_.number(1)) {}

  Form formOf(NodeId id);

 private:
  Form build(const Node& node);
  /// The core of a formula that is measured in some unit.
  NodeId inUnit(const Form& form, const Rational& unit);

  const Expression& source_;
  std::vector<Form> forms_;
  Graph cores_;
  NodeId one_;
  std::map<Rational, NodeId> constants_;
};

}  // namespace pmetric

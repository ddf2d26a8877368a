#pragma once

#include <set>

#include "verify/symbolic/solver/relation.hpp"

namespace pmetric {

/// Why something is not negative wherever it is defined: known facts, and simple relations still to be
/// assumed.
struct Derivation {
  std::set<FactId> facts;
  /// Each is a polynomial, by its id in the algebra, that must not be negative.
  std::set<FactorId> relations;
};

/// Shows signs and bounds by algebra alone, and works out the relations between counts that they take.
/// Nothing returned means that it found no way, not that there is none.
class Signs {
 public:
  using Result = std::optional<Derivation>;

  /// `allDefined` is for claims about the counts at which no denominator at all is zero.
  Signs(Space& space, Algebra& algebra, const Facts& facts, bool allDefined)
      : space_(space), algebra_(algebra), relations_(space, facts), allDefined_(allDefined) {}

  Result notNegative(NodeId node);
  Result atMost(NodeId node, const Rational& bound);
  Result notNegative(const Form& form);
  /// Gives the next question its own allowance of work.
  void renewBudget() { budget_ = 400; }

 private:
  Result byStructure(NodeId id);
  Result boundByStructure(NodeId id, const Rational& bound);
  Result boundOfProduct(NodeId id, const Rational& bound);
  Result differenceNotNegative(const Form& larger, const Form& smaller);
  Result factorNotNegative(FactorId id);
  Result splitAtom(const Polynomial& polynomial, Atom atom);
  Result withArm(const Polynomial& polynomial, Atom atom, const Form& arm);
  Result atomsNotNegative(const Monomial& monomial);
  bool isTotal(NodeId node) { return allDefined_ || algebra_.isTotal(node); }

  Space& space_;
  Algebra& algebra_;
  Relations relations_;
  bool allDefined_;
  int budget_ = 0;
  std::map<NodeId, Result> nodes_;
  std::map<FactorId, Result> factors_;
  std::map<std::pair<NodeId, Rational>, Result> bounds_;
};

/// What both derivations need together.
Signs::Result together(Signs::Result a, const Signs::Result& b);

}  // namespace pmetric

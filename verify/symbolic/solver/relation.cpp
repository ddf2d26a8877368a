#include "verify/symbolic/solver/relation.hpp"

#include <algorithm>

namespace pmetric {
namespace {

using Kind = Variable::Kind;
using PolynomialTerm = Polynomial::Term;

constexpr int deepestDerivation = 8;
constexpr int derivationBudget = 60;

}  // namespace

const Variable* Relations::variableOf(Atom atom) const {
  return isSymbol(space_[atom].op) ? &space_.variables()[space_[atom].symbol] : nullptr;
}

bool Relations::isSimple(const Polynomial& polynomial) const {
  return polynomial.hasTermOfSign(1) &&
         std::ranges::all_of(polynomial.terms(), [&](const PolynomialTerm& term) {
           const auto isCount = [&](Atom atom) { return variableOf(atom)->kind == Kind::Count; };
           const auto fits = [&](Atom atom) {
             return variableOf(atom) != nullptr && variableOf(atom)->counter.seconds() == 0;
           };
           return std::ranges::all_of(term.monomial, fits) &&
                  std::ranges::count_if(term.monomial, isCount) == 1;
         });
}

bool Relations::isEstimate(const Polynomial& polynomial) const {
  Rational heaviestSmaller = 0;
  Rational heaviestLarger = 0;
  for (const PolynomialTerm& term : polynomial.terms()) {
    if (std::ranges::any_of(term.monomial,
                            [&](Atom atom) { return variableOf(atom)->kind == Kind::Average; }))
      return true;
    Rational& heaviest = term.coefficient < 0 ? heaviestSmaller : heaviestLarger;
    // A literal is a width, which no small constant beside it outweighs.
    heaviest = std::max<Rational>(heaviest, abs(term.coefficient) * (term.monomial.size() > 1 ? 8 : 1));
  }
  return heaviestSmaller > heaviestLarger;
}

NodeId Relations::statement(const Polynomial& polynomial, Op op) {
  // The leading coefficient is 1 or -1, so clearing the denominators gives the smallest whole weights.
  mpz_class scale = 1;
  for (const PolynomialTerm& term : polynomial.terms()) scale = lcm(scale, term.coefficient.get_den());
  std::array<NodeId, 2> sides{noNode, noNode};
  for (size_t at = polynomial.terms().size(); at-- > 0;) {
    const PolynomialTerm& term = polynomial.terms()[at];
    const double weight = Rational(abs(term.coefficient) * scale).get_d();
    NodeId product = weight == 1 && !term.monomial.empty() ? noNode : space_.number(weight);
    for (const Atom atom : term.monomial)
      product = product == noNode ? atom : space_.add(Op::Multiply, product, atom);
    NodeId& side = sides[term.coefficient > 0 ? 1 : 0];
    side = side == noNode ? product : space_.add(Op::Add, side, product);
  }
  for (NodeId& side : sides) side = side == noNode ? space_.number(0) : side;
  // A lone variable goes first in an equation, where the search can solve for it.
  if (op == Op::Equal && isSymbol(space_[sides[1]].op)) std::swap(sides[0], sides[1]);
  return space_.add(op, sides[0], sides[1]);
}

std::optional<std::vector<FactId>> Relations::derive(const Polynomial& polynomial,
                                                     const std::vector<const Polynomial*>& given) const {
  std::vector<FactId> used;
  int budget = derivationBudget;
  return derive(polynomial, given, used, 0, budget) ? std::optional(used) : std::nullopt;
}

// Cancels the first negative term with a multiple of something known not to be negative, and goes on with the
// rest.
bool Relations::derive(const Polynomial& polynomial, const std::vector<const Polynomial*>& given,
                       std::vector<FactId>& used, int depth, int& budget) const {
  const auto negative = std::ranges::find_if(polynomial.terms(),
                                             [](const PolynomialTerm& term) { return term.coefficient < 0; });
  if (negative == polynomial.terms().end()) return true;
  if (depth == deepestDerivation || !polynomial.hasTermOfSign(1)) return false;
  const auto cancelsWith = [&](const Polynomial& known) {
    return std::ranges::any_of(known.terms(), [&](const PolynomialTerm& term) {
      const auto multiple =
          term.coefficient < 0 ? dividedBy(negative->monomial, term.monomial) : std::nullopt;
      if (multiple) --budget;
      return multiple && budget > 0 &&
             derive(polynomial.plus(known, -negative->coefficient / term.coefficient, *multiple), given, used,
                    depth + 1, budget);
    });
  };
  if (std::ranges::any_of(given, [&](const Polynomial* known) { return cancelsWith(*known); })) return true;
  for (const Atom atom : negative->monomial) {
    for (const FactId id : facts_.mentioning(space_[atom].symbol)) {
      const auto isPlain = [&](const Polynomial& known) {
        return std::ranges::all_of(known.terms(), [&](const PolynomialTerm& term) {
          return std::ranges::all_of(term.monomial, [&](Atom part) { return variableOf(part) != nullptr; });
        });
      };
      if (std::ranges::none_of(facts_[id].notNegative,
                               [&](const Polynomial& known) { return isPlain(known) && cancelsWith(known); }))
        continue;
      used.push_back(id);
      return true;
    }
  }
  return false;
}

}  // namespace pmetric

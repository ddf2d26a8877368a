#include "verify/symbolic/solver/signs.hpp"

#include <algorithm>
#include <cmath>

namespace pmetric {
namespace {

using Result = Signs::Result;

bool isFree(const Result& result) {
  return result && result->relations.empty();
}

/// The one that assumes less. `second` is only worked out if `first` assumes anything.
Result better(Result first, const auto& second) {
  if (isFree(first)) return first;
  Result other = second();
  return other && (!first || other->relations.size() < first->relations.size()) ? other : first;
}

template <typename Key>
Result remembered(std::map<Key, Result>& known, const Key& key, const auto& workOut) {
  // The placeholder also ends any question that leads back to itself.
  const auto [found, added] = known.try_emplace(key);
  if (added) found->second = workOut();
  return found->second;
}

}  // namespace

Result together(Result a, const Result& b) {
  if (!a || !b) return std::nullopt;
  a->facts.insert(b->facts.begin(), b->facts.end());
  a->relations.insert(b->relations.begin(), b->relations.end());
  return a;
}

Result Signs::notNegative(NodeId node) {
  return remembered(nodes_, node, [&] {
    const Op op = space_[node].op;
    Result structural = byStructure(node);
    if (isFree(structural) || op < Op::Negate || op > Op::Divide || (structural && op >= Op::Multiply))
      return structural;
    // A sum as a whole asks less of the counts than each of its terms does.
    return better(notNegative(algebra_.formOf(node)), [&] { return structural; });
  });
}

Result Signs::byStructure(NodeId id) {
  const Node node = space_[id];
  if (isSymbol(node.op) || isComparison(node.op) || isLogic(node.op)) return Derivation();
  const auto both = [&](NodeId a, NodeId b) { return together(notNegative(a), notNegative(b)); };
  switch (node.op) {
    case Op::Number: return node.number < 0 ? Result() : Derivation();
    case Op::Negate: return std::nullopt;
    case Op::Subtract:
      return space_[node.left()].op == Op::Number && space_[node.left()].number > 0
                 ? atMost(node.right(), exactly(space_[node.left()].number))
                 : Result();
    case Op::Modulo: return notNegative(node.left());
    case Op::If: return both(node.whenTrue(), node.whenFalse());
    // max gives its second operand where the first is undefined.
    case Op::Max:
      return better(isTotal(node.left()) ? notNegative(node.left()) : Result(),
                    [&] { return notNegative(node.right()); });
    default: return both(node.left(), node.right());
  }
}

Result Signs::atMost(NodeId node, const Rational& bound) {
  return remembered(bounds_, std::pair(node, bound), [&] {
    const bool chooses =
        space_[node].op == Op::Min || space_[node].op == Op::Max || space_[node].op == Op::If;
    const Result direct =
        chooses ? Result() : differenceNotNegative(Algebra::constant(bound), algebra_.formOf(node));
    return direct ? direct : boundByStructure(node, bound);
  });
}

Result Signs::boundByStructure(NodeId id, const Rational& bound) {
  const Node node = space_[id];
  const auto both = [&](NodeId a, NodeId b) { return together(atMost(a, bound), atMost(b, bound)); };
  if (isComparison(node.op) || isLogic(node.op)) return bound >= 1 ? Derivation() : Result();
  switch (node.op) {
    case Op::Max: return both(node.left(), node.right());
    case Op::If: return both(node.whenTrue(), node.whenFalse());
    case Op::Min:
      return better(isTotal(node.left()) ? atMost(node.left(), bound) : Result(),
                    [&] { return atMost(node.right(), bound); });
    case Op::Subtract: return together(atMost(node.left(), bound), notNegative(node.right()));
    case Op::Multiply:
    case Op::Divide:
    case Op::Ratio: return bound > 0 ? boundOfProduct(id, bound) : Result();
    default: return std::nullopt;
  }
}

// A product is bounded where each fraction in it lies within 0..1, and what is left is bounded.
Result Signs::boundOfProduct(NodeId id, const Rational& bound) {
  Result fractions = Derivation();
  Form rest = Algebra::constant(1);
  size_t taken = 0;
  for (std::vector<std::pair<NodeId, int>> pending{{id, 1}}; !pending.empty() && fractions;) {
    const auto [part, power] = pending.back();
    pending.pop_back();
    const Node node = space_[part];
    const Dimension dimension = space_.dimension(part);
    const bool isProduct =
        node.op == Op::Multiply || node.op == Op::Divide || (node.op == Op::Ratio && part == id);
    if (dimension.time != 0 || --budget_ < 0) return std::nullopt;
    if (part != id && power > 0 && dimension.degree == 0 && !dimension.constant) {
      const Rational whole = exactly(dimension.decade == 2 ? 100 : 1);
      fractions = together(together(fractions, notNegative(part)), atMost(part, whole));
      rest = Algebra::product(rest, Algebra::constant(whole));
      ++taken;
    } else if (isProduct) {
      pending.emplace_back(node.left(), power);
      pending.emplace_back(node.right(), node.op == Op::Multiply ? power : -power);
    } else if (power < 0 && algebra_.formOf(part).isZero()) {
      return std::nullopt;
    } else {
      rest = Algebra::product(rest, algebra_.formOf(part), power);
    }
  }
  if (!fractions || (taken == 0 && space_[id].op != Op::Ratio)) return std::nullopt;
  return together(fractions, differenceNotNegative(Algebra::constant(bound), rest));
}

Result Signs::differenceNotNegative(const Form& larger, const Form& smaller) {
  const auto difference = algebra_.sum(larger, smaller, -1);
  return difference ? notNegative(*difference) : Result();
}

Result Signs::notNegative(const Form& form) {
  bool owesSign = form.constant < 0;
  Result result = Derivation();
  for (size_t at = 0; at < form.factors.size() && result; ++at) {
    const auto [id, power] = form.factors[at];
    if (power % 2 == 0) continue;
    const bool turn = owesSign && power > 0 && algebra_.factor(id).hasTermOfSign(-1);
    result = together(result, turn ? notNegative(algebra_.factorised(algebra_.factor(id).scaled(-1)))
                                   : factorNotNegative(id));
    owesSign = owesSign && !turn;
  }
  return owesSign ? Result() : result;
}

Result Signs::factorNotNegative(FactorId id) {
  if (--budget_ < 0) return std::nullopt;
  return remembered(factors_, id, [&]() -> Result {
    const Polynomial& polynomial = algebra_.factor(id);
    std::optional<Atom> outermost;
    for (const Polynomial::Term& term : polynomial.terms()) {
      for (const Atom atom : term.monomial) {
        if (!isSymbol(space_[atom].op)) outermost = std::max(outermost.value_or(0), atom);
      }
    }
    if (outermost) return splitAtom(polynomial, *outermost);
    if (const auto facts = relations_.derive(polynomial))
      return Derivation{{facts->begin(), facts->end()}, {}};
    return relations_.isSimple(polynomial) ? Derivation{{}, {id}} : Result();
  });
}

Result Signs::atomsNotNegative(const Monomial& monomial) {
  Result result = Derivation();
  for (const Atom atom : monomial) result = together(result, byStructure(atom));
  return result;
}

Result Signs::withArm(const Polynomial& polynomial, Atom atom, const Form& arm) {
  const auto form = algebra_.replaced(polynomial, atom, arm);
  return form ? notNegative(*form) : Result();
}

Result Signs::splitAtom(const Polynomial& polynomial, Atom atom) {
  if (polynomial.terms().size() == 1) return atomsNotNegative(polynomial.terms()[0].monomial);
  // The polynomial rises or falls with the atom if the atom's terms share a sign, and have it only once.
  std::set<int> slopes;
  Result monotone = Derivation();
  for (const Polynomial::Term& term : polynomial.terms()) {
    Monomial others = term.monomial;
    const size_t power = std::erase(others, atom);
    if (power > 0) slopes.insert(power == 1 ? sgn(term.coefficient) : 0);
    if (power > 0) monotone = together(monotone, atomsNotNegative(others));
  }
  const int slope = slopes.size() == 1 && monotone ? *slopes.begin() : 0;
  const Node node = space_[atom];
  const auto arm = [&](NodeId operand) { return withArm(polynomial, atom, algebra_.formOf(operand)); };
  const auto withoutAtom = [&] { return withArm(polynomial, atom, Algebra::constant(0)); };

  Result result;
  if ((node.op == Op::Max && slope > 0) || (node.op == Op::Min && slope < 0)) {
    result = together(monotone, better(isTotal(node.left()) ? arm(node.left()) : Result(),
                                       [&] { return arm(node.right()); }));
  } else if (node.op == Op::Max || node.op == Op::Min || node.op == Op::If) {
    result = arm(node.left());
    if (result) result = together(result, arm(node.op == Op::If ? node.whenFalse() : node.right()));
  } else if (node.op == Op::Ratio && !algebra_.formOf(node.right()).isZero()) {
    result =
        together(withoutAtom(),
                 withArm(polynomial, atom,
                         Algebra::product(algebra_.formOf(node.left()), algebra_.formOf(node.right()), -1)));
  } else if (isComparison(node.op) || isLogic(node.op)) {
    result = together(withoutAtom(), withArm(polynomial, atom, Algebra::constant(1)));
  }
  return better(result, [&] {
    return slope > 0 ? together(together(monotone, byStructure(atom)), withoutAtom()) : Result();
  });
}

}  // namespace pmetric

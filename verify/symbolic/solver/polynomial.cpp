#include "verify/symbolic/solver/polynomial.hpp"

#include <algorithm>

namespace pmetric {
namespace {

/// An order that multiplying both sides by a monomial keeps, as division needs.
bool before(const Monomial& a, const Monomial& b) {
  return a.size() != b.size() ? a.size() > b.size() : a > b;
}

}  // namespace

Monomial times(const Monomial& a, const Monomial& b) {
  if (b.empty()) return a;
  Monomial product;
  std::ranges::merge(a, b, std::back_inserter(product), std::greater());
  return product;
}

std::optional<Monomial> dividedBy(const Monomial& monomial, const Monomial& divisor) {
  if (!std::ranges::includes(monomial, divisor, std::greater())) return std::nullopt;
  Monomial quotient;
  std::ranges::set_difference(monomial, divisor, std::back_inserter(quotient), std::greater());
  return quotient;
}

Polynomial::Polynomial(const Rational& coefficient, Monomial monomial) {
  if (coefficient != 0) terms_.push_back({std::move(monomial), coefficient});
}

bool Polynomial::hasTermOfSign(int sign) const {
  return std::ranges::any_of(terms_, [&](const Term& term) { return sgn(term.coefficient) == sign; });
}

Polynomial Polynomial::plus(const Polynomial& other, const Rational& coefficient,
                            const Monomial& monomial) const {
  Polynomial sum;
  sum.terms_.reserve(terms_.size() + other.terms_.size());
  auto own = terms_.begin();
  for (const Term& term : other.terms_) {
    Term added{times(term.monomial, monomial), term.coefficient};
    if (coefficient != 1) added.coefficient *= coefficient;
    for (; own != terms_.end() && before(own->monomial, added.monomial); ++own) sum.terms_.push_back(*own);
    if (own != terms_.end() && own->monomial == added.monomial) added.coefficient += (own++)->coefficient;
    if (added.coefficient != 0) sum.terms_.push_back(std::move(added));
  }
  sum.terms_.insert(sum.terms_.end(), own, terms_.end());
  return sum;
}

Polynomial Polynomial::operator*(const Polynomial& other) const {
  if (terms_.size() > other.terms_.size()) return other * *this;
  Polynomial product;
  for (const Term& term : terms_) product = product.plus(other, term.coefficient, term.monomial);
  return product;
}

std::optional<Polynomial> Polynomial::dividedBy(const Polynomial& divisor) const {
  const Term& lead = divisor.terms_.front();
  // Most attempts fail, and nearly all of those on the first or the last term.
  if (isZero() || !pmetric::dividedBy(terms_.front().monomial, lead.monomial) ||
      !pmetric::dividedBy(terms_.back().monomial, divisor.terms_.back().monomial)) {
    return std::nullopt;
  }
  Polynomial quotient;
  for (Polynomial rest = *this; !rest.isZero();) {
    auto monomial = pmetric::dividedBy(rest.terms_.front().monomial, lead.monomial);
    if (!monomial || quotient.terms_.size() > terms_.size()) return std::nullopt;
    const Term& next = quotient.terms_.emplace_back(
        Term{std::move(*monomial), rest.terms_.front().coefficient / lead.coefficient});
    rest = rest.plus(divisor, -next.coefficient, next.monomial);
  }
  return quotient;
}

Monomial Polynomial::commonMonomial() const {
  Monomial common = isZero() ? Monomial() : terms_.front().monomial;
  for (const Term& term : terms_) {
    Monomial shared;
    std::ranges::set_intersection(common, term.monomial, std::back_inserter(shared), std::greater());
    common = std::move(shared);
  }
  return common;
}

bool Polynomial::operator<(const Polynomial& other) const {
  return std::ranges::lexicographical_compare(terms_, other.terms_, [](const Term& a, const Term& b) {
    return a.monomial != b.monomial ? a.monomial < b.monomial : a.coefficient < b.coefficient;
  });
}

}  // namespace pmetric

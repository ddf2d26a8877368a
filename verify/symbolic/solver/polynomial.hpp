#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verify/symbolic/solver/exact.hpp"

namespace pmetric {

/// A variable, or a part of a formula that is taken as a whole, by its node.
using Atom = char32_t;
/// Atoms in descending order, each as often as its power. A string, as that holds a few without allocating.
using Monomial = std::u32string;

Monomial times(const Monomial& a, const Monomial& b);
/// Nothing unless `divisor` divides it.
std::optional<Monomial> dividedBy(const Monomial& monomial, const Monomial& divisor);

/// A sum of monomials with exact coefficients.
class Polynomial {
 public:
  struct Term {
    Monomial monomial;
    Rational coefficient;
  };

  Polynomial() = default;
  explicit Polynomial(const Rational& coefficient, Monomial monomial = {});

  /// Highest degree first; none has the coefficient 0.
  const std::vector<Term>& terms() const { return terms_; }
  bool isZero() const { return terms_.empty(); }
  bool hasTermOfSign(int sign) const;

  /// this + coefficient * monomial * other
  Polynomial plus(const Polynomial& other, const Rational& coefficient = 1,
                  const Monomial& monomial = {}) const;
  Polynomial scaled(const Rational& coefficient) const { return Polynomial().plus(*this, coefficient); }
  Polynomial operator*(const Polynomial& other) const;
  /// Nothing unless the division leaves no remainder.
  std::optional<Polynomial> dividedBy(const Polynomial& divisor) const;
  /// The largest monomial that divides every term.
  Monomial commonMonomial() const;

  bool operator<(const Polynomial& other) const;

 private:
  std::vector<Term> terms_;
};

}  // namespace pmetric

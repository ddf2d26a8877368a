#pragma once

#include <deque>
#include <map>

#include "verify/symbolic/solver/polynomial.hpp"
#include "verify/symbolic/solver/space.hpp"

namespace pmetric {

using FactorId = uint32_t;

/// A formula as a constant times powers of polynomials. It has the formula's value wherever that is defined.
struct Form {
  Rational constant;
  /// Sorted; no power is 0.
  std::vector<std::pair<FactorId, int>> factors;

  bool isZero() const { return constant == 0; }
  bool operator<(const Form& other) const {
    return factors != other.factors ? factors < other.factors : constant < other.constant;
  }
};

/// Exact arithmetic on formulas, which settles most questions that would otherwise go to the solver.
/// min, max, conditionals and whatever grows too large become atoms.
class Algebra {
 public:
  explicit Algebra(const Space& space) : space_(space) {}

  const Form& formOf(NodeId node) { return entryOf(node).form; }
  /// Whether the formula has a value for all counts.
  bool isTotal(NodeId node) { return entryOf(node).needs.empty(); }
  /// Whether two formulas are certainly defined for the same counts, and equal there.
  bool identical(NodeId a, NodeId b);
  /// From now on writes a variable as a polynomial that it is known to equal. Fails if it was used before.
  bool substitute(NodeId variable, NodeId value);

  const Polynomial& factor(FactorId id) const { return *factors_[id]; }
  static Form constant(const Rational& value) { return {value, {}}; }
  static Form product(const Form& a, const Form& b, int power = 1);
  /// a + sign * b; nothing if that is too large to write out.
  std::optional<Form> sum(const Form& a, const Form& b, int sign = 1);
  /// The form multiplied out; nothing if it has a denominator or is too large.
  std::optional<Polynomial> expanded(const Form& form) const;
  /// A polynomial with `value` in place of an atom.
  std::optional<Form> replaced(const Polynomial& polynomial, Atom atom, const Form& value);
  /// `hints` are factors worth trying to divide out.
  Form factorised(Polynomial polynomial, const std::vector<FactorId>& hints = {});

 private:
  /// One condition for being defined: a factor that must not be zero, or an atom that must be defined.
  using Need = std::pair<bool, uint32_t>;
  struct Entry {
    Form form;
    /// Sorted. The formula is defined exactly where all of them are met.
    std::vector<Need> needs;

    bool operator<(const Entry& other) const {
      return needs != other.needs ? needs < other.needs : form < other.form;
    }
  };

  const Entry& entryOf(NodeId node);
  Entry compute(NodeId id);
  Entry atomFor(NodeId id);
  FactorId intern(Polynomial polynomial);

  const Space& space_;
  std::deque<std::optional<Entry>> entries_;
  std::map<Polynomial, FactorId> factorIds_;
  std::vector<const Polynomial*> factors_;
  /// Atoms by operator and operands, so that min(a + b, c) and min(b + a, c) are one.
  std::map<std::pair<Op, std::vector<Entry>>, NodeId> atoms_;
};

}  // namespace pmetric

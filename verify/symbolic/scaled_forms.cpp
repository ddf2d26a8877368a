#include "verify/symbolic/scaled_forms.hpp"

#include <cmath>

namespace pmetric {
namespace {

/// Formulas that square one another would otherwise have factors of any size.
constexpr size_t longestFactor = 512;

}  // namespace

ScaledForms::Form ScaledForms::formOf(NodeId id) {
  while (forms_.size() <= id) {
    Form form = build(source_.nodes[forms_.size()]);
    const size_t bits =
        mpz_sizeinbase(form.factor.get_num_mpz_t(), 2) + mpz_sizeinbase(form.factor.get_den_mpz_t(), 2);
    forms_.push_back(bits > longestFactor ? Form{1, inUnit(form, 1)} : std::move(form));
  }
  return forms_[id];
}

NodeId ScaledForms::inUnit(const Form& form, const Rational& unit) {
  if (form.factor == unit || cores_[form.core].is(0)) return form.core;
  const auto [constant, isNew] = constants_.emplace(form.factor / unit, noNode);
  if (isNew) constant->second = cores_.addSymbol({});
  return cores_.add(Op::Multiply, constant->second, form.core);
}

ScaledForms::Form ScaledForms::build(const Node& node) {
  if (isSymbol(node.op)) return {1, cores_.addSymbol({})};
  if (node.op == Op::Number)
    return node.number > 0 && std::isfinite(node.number) ? Form{exactly(node.number), one_}
                                                         : Form{1, cores_.number(node.number)};
  const Form& a = forms_[node.left()];
  if (arity(node.op) == 1) return {a.factor, cores_.add(node.op, a.core)};
  const Form& b = forms_[node.op == Op::If ? node.whenFalse() : node.right()];
  if (node.op == Op::Multiply)
    return {a.factor * b.factor, a.core == one_   ? b.core
                                 : b.core == one_ ? a.core
                                                  : cores_.add(node.op, a.core, b.core)};
  if (node.op == Op::Divide || node.op == Op::Ratio)
    return {a.factor / b.factor,
            b.core == one_ && node.op == Op::Divide ? a.core : cores_.add(node.op, a.core, b.core)};
  // Logic and '%' truncate their operands, so no factor passes through them.
  if (isLogic(node.op) || node.op == Op::Modulo) return {1, cores_.add(node.op, inUnit(a, 1), inUnit(b, 1))};
  const Rational& unit = cores_[a.core].is(0) ? b.factor : a.factor;
  if (node.op == Op::If)
    return {unit, cores_.add(Op::If, inUnit(a, unit), inUnit(forms_[node.condition()], 1), inUnit(b, unit))};
  return {isComparison(node.op) ? Rational(1) : unit, cores_.add(node.op, inUnit(a, unit), inUnit(b, unit))};
}

}  // namespace pmetric

#include "verify/symbolic/solver/algebra.hpp"

#include <algorithm>
#include <cmath>

namespace pmetric {
namespace {

constexpr size_t mostTerms = 48;
constexpr int highestPower = 12;
constexpr size_t mostLimbs = 32;

template <typename Item>
std::vector<Item> united(const std::vector<Item>& a, const std::vector<Item>& b) {
  std::vector<Item> all;
  std::ranges::set_union(a, b, std::back_inserter(all));
  return all;
}

bool isModest(const Form& form) {
  return mpz_size(form.constant.get_num_mpz_t()) + mpz_size(form.constant.get_den_mpz_t()) <= mostLimbs &&
         form.factors.size() <= mostTerms && std::ranges::all_of(form.factors, [](const auto& factor) {
           return std::abs(factor.second) <= highestPower;
         });
}

/// Merges the powers of two forms, factor by factor.
std::vector<std::pair<FactorId, int>> mergePowers(const Form& a, const Form& b, const auto& combine) {
  std::vector<std::pair<FactorId, int>> merged;
  for (auto x = a.factors.begin(), y = b.factors.begin(); x != a.factors.end() || y != b.factors.end();) {
    const FactorId id =
        std::min(x != a.factors.end() ? x->first : noIndex, y != b.factors.end() ? y->first : noIndex);
    const int first = x != a.factors.end() && x->first == id ? (x++)->second : 0;
    const int second = y != b.factors.end() && y->first == id ? (y++)->second : 0;
    if (const int power = combine(first, second); power != 0) merged.emplace_back(id, power);
  }
  return merged;
}

}  // namespace

Form Algebra::product(const Form& a, const Form& b, int power) {
  if (a.isZero() || b.isZero()) return constant(0);
  return {power > 0 ? Rational(a.constant * b.constant) : Rational(a.constant / b.constant),
          mergePowers(a, b, [&](int x, int y) { return x + power * y; })};
}

std::optional<Polynomial> Algebra::expanded(const Form& form) const {
  Polynomial result(form.constant);
  for (const auto& [id, power] : form.factors) {
    if (power < 0) return std::nullopt;
    for (int done = 0; done < power; ++done) {
      if (result.terms().size() * factor(id).terms().size() > 4 * mostTerms) return std::nullopt;
      result = result * factor(id);
    }
  }
  return result;
}

std::optional<Form> Algebra::sum(const Form& a, const Form& b, int sign) {
  if (b.isZero()) return a;
  if (a.isZero()) return product(b, constant(sign));
  const Form common{1, mergePowers(a, b, [](int x, int y) { return std::min(x, y); })};
  const auto left = expanded(product(a, common, -1));
  const auto right = expanded(product(b, common, -1));
  if (!left || !right) return std::nullopt;
  Polynomial total = left->plus(*right, sign);
  if (total.terms().size() > mostTerms ||
      (!total.isZero() && total.terms().front().monomial.size() > highestPower))
    return std::nullopt;
  std::vector<FactorId> hints;
  for (const auto& factor : mergePowers(a, b, [](int, int) { return 1; })) hints.push_back(factor.first);
  return product(common, factorised(std::move(total), hints));
}

Form Algebra::factorised(Polynomial polynomial, const std::vector<FactorId>& hints) {
  if (polynomial.isZero()) return constant(0);
  Form form = constant(1);
  const auto takeOut = [&](FactorId id) { form = product(form, {1, {{id, 1}}}); };
  if (const Monomial common = polynomial.commonMonomial(); !common.empty()) {
    for (const Atom atom : common) takeOut(intern(Polynomial(1, {atom})));
    polynomial = polynomial.dividedBy(Polynomial(1, common)).value();
  }
  for (const FactorId id : hints) {
    if (factor(id).terms().size() < 2) continue;
    if (auto quotient = polynomial.dividedBy(factor(id))) {
      polynomial = std::move(*quotient);
      takeOut(id);
    }
  }
  // A difference keeps the sign that it was written with, as that is the sign that it is meant to have.
  form.constant = abs(polynomial.terms().front().coefficient) * (polynomial.hasTermOfSign(1) ? 1 : -1);
  if (polynomial.terms().size() > 1) takeOut(intern(polynomial.scaled(1 / form.constant)));
  return form;
}

std::optional<Form> Algebra::replaced(const Polynomial& polynomial, Atom atom, const Form& value) {
  std::vector<Polynomial> byPower;
  for (const Polynomial::Term& term : polynomial.terms()) {
    Monomial rest = term.monomial;
    const size_t power = std::erase(rest, atom);
    byPower.resize(std::max(byPower.size(), power + 1));
    byPower[power] = byPower[power].plus(Polynomial(term.coefficient, rest));
  }
  std::optional<Form> result = constant(0);
  for (size_t power = byPower.size(); power-- > 0 && result;)
    result = sum(product(*result, value), factorised(byPower[power]));
  return result;
}

FactorId Algebra::intern(Polynomial polynomial) {
  const auto [found, added] =
      factorIds_.try_emplace(std::move(polynomial), static_cast<FactorId>(factors_.size()));
  if (added) factors_.push_back(&found->first);
  return found->second;
}

const Algebra::Entry& Algebra::entryOf(NodeId node) {
  entries_.resize(space_.graph().nodes.size());
  for (std::vector<NodeId> pending{node}; !pending.empty();) {
    const NodeId id = pending.back();
    const size_t waiting = pending.size();
    for (const NodeId child : space_[id].children()) {
      if (!entries_[id] && !entries_[child]) pending.push_back(child);
    }
    if (pending.size() > waiting) continue;
    if (!entries_[id]) entries_[id] = compute(id);
    pending.pop_back();
  }
  return *entries_[node];
}

Algebra::Entry Algebra::compute(NodeId id) {
  const Node& node = space_[id];
  if (node.op == Op::Number && std::isfinite(node.number)) return {constant(exactly(node.number)), {}};
  if (node.op < Op::Negate || node.op > Op::Divide) return atomFor(id);
  const Entry& a = *entries_[node.left()];
  if (node.op == Op::Negate) return {product(a.form, constant(-1)), a.needs};
  const Entry& b = *entries_[node.right()];
  if (node.op == Op::Divide && b.form.isZero()) return atomFor(id);
  const std::optional<Form> form = node.op == Op::Multiply || node.op == Op::Divide
                                       ? product(a.form, b.form, node.op == Op::Divide ? -1 : 1)
                                       : sum(a.form, b.form, node.op == Op::Add ? 1 : -1);
  if (!form || !isModest(*form)) return atomFor(id);
  std::vector<Need> divisors;
  for (const auto& [factorId, power] : b.form.factors) {
    if (node.op == Op::Divide && power > 0) divisors.emplace_back(true, factorId);
  }
  return {*form, united(united(a.needs, b.needs), divisors)};
}

Algebra::Entry Algebra::atomFor(NodeId id) {
  const Node& node = space_[id];
  std::vector<Entry> operands;
  for (const NodeId child : node.children()) operands.push_back(*entries_[child]);
  const bool operandsTotal =
      std::ranges::all_of(operands, [](const Entry& operand) { return operand.needs.empty(); });
  const bool chooses = node.op == Op::Min || node.op == Op::Max;
  // min and max give their second operand if either is undefined, so the order only matters then.
  if (node.op == Op::Add || node.op == Op::Multiply || isLogic(node.op) || (chooses && operandsTotal))
    std::sort(operands.begin(), operands.end());
  const bool total =
      chooses ? entries_[node.right()]->needs.empty()
              : operandsTotal && node.op != Op::Divide && node.op != Op::Modulo && node.op != Op::Number;
  if (!operands.empty()) id = atoms_.try_emplace({node.op, std::move(operands)}, id).first->second;
  return {{1, {{intern(Polynomial(1, {static_cast<Atom>(id)})), 1}}},
          total ? std::vector<Need>() : std::vector<Need>{{false, id}}};
}

bool Algebra::identical(NodeId a, NodeId b) {
  if (a == b) return true;
  const Entry& first = entryOf(a);
  const Entry& second = entryOf(b);
  const auto difference = first.needs == second.needs ? sum(first.form, second.form, -1) : std::nullopt;
  return difference && difference->isZero();
}

bool Algebra::substitute(NodeId variable, NodeId value) {
  const Entry& entry = entryOf(value);
  if (entries_[variable] || !entry.needs.empty()) return false;
  entries_[variable] = entry;
  return true;
}

}  // namespace pmetric

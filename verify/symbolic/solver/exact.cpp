#include "verify/symbolic/solver/exact.hpp"

#include <cmath>
#include <optional>

#include "grammar/evaluate.hpp"
#include "grammar/print.hpp"

namespace pmetric {
namespace {

constexpr size_t mostLimbs = 256;

using Value = std::optional<Rational>;

/// A double with the value's sign and definedness, which is all that logic looks at.
double signOf(const Value& value) {
  return value ? sgn(*value) : NAN;
}

Value fromTruth(double truth) {
  return std::isnan(truth) ? Value() : Value(truth);
}

Value applyExactly(Op op, const Value& a, const Value& b, const Value& c) {
  if (op == Op::If) return signOf(b) != 0 ? a : c;
  if (op == Op::Negate) return a ? Value(-*a) : a;
  if (isLogic(op)) return fromTruth(apply(op, signOf(a), signOf(b), 0, newestPerf()));
  if (op == Op::Ratio && signOf(b) == 0) return 0;
  if (!a || !b) return op == Op::Min || op == Op::Max ? b : Value();
  switch (op) {
    case Op::Add: return *a + *b;
    case Op::Subtract: return *a - *b;
    case Op::Multiply: return *a * *b;
    case Op::Divide:
    case Op::Ratio: return *b == 0 ? Value() : Value(*a / *b);
    case Op::Modulo: return mpz_class(*b) == 0 ? Value() : Value(mpz_class(*a) % mpz_class(*b));
    case Op::Min: return *a < *b ? a : b;
    case Op::Max: return *a > *b ? a : b;
    default: return fromTruth(apply(op, cmp(*a, *b), 0, 0, newestPerf()));
  }
}

}  // namespace

Rational exactly(double number) {
  if (number == std::floor(number) && std::abs(number) < 0x1p53) return number;
  std::string digits = printNumber(number);
  if (const size_t exponent = digits.find('e'); exponent != std::string::npos) {
    digits = digits.substr(0, exponent) + std::string(std::stoul(digits.substr(exponent + 1)), '0');
  }
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    digits = digits.substr(0, point) + digits.substr(point + 1) + "/1" +
             std::string(digits.size() - point - 1, '0');
  }
  Rational value(digits, 10);
  value.canonicalize();
  return value;
}

bool holdsExactly(const Expression& statement, std::span<const double> inputs) {
  std::vector<Value> values(statement.nodes.size());
  for (NodeId id = 0; id < values.size(); ++id) {
    const Node& node = statement[id];
    if (arity(node.op) == 0) {
      const double number = node.op == Op::Number ? node.number : inputs[node.symbol];
      if (std::isfinite(number)) values[id] = exactly(number);
      continue;
    }
    values[id] =
        applyExactly(node.op, values[node.operands[0]], values[node.operands[1]], values[node.operands[2]]);
    if (values[id] &&
        mpz_size(values[id]->get_num_mpz_t()) + mpz_size(values[id]->get_den_mpz_t()) > mostLimbs)
      return false;
  }
  return values.back() && *values.back() != 0;
}

}  // namespace pmetric

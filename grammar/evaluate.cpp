#include "grammar/evaluate.hpp"

#include <cmath>
#include <limits>

namespace pmetric {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

constexpr double truth(bool holds) {
  return holds ? 1 : 0;
}

/// perf casts to long, which C leaves undefined out of range. This is what x86 gives.
int64_t truncated(double value) {
  return std::abs(value) < 0x1p63 ? static_cast<int64_t>(value) : std::numeric_limits<int64_t>::min();
}

double logic(Op op, double a, double b) {
  if (std::isfinite(a) && std::isfinite(b)) {
    return truth(op == Op::Or ? a != 0 || b != 0 : op == Op::And ? a != 0 && b != 0 : (a != 0) != (b != 0));
  }
  if (op == Op::Xor || (!std::isfinite(a) && !std::isfinite(b))) return undefined;
  // The finite operand either settles the answer or hands on the other.
  const bool finiteHolds = (std::isfinite(a) ? a : b) != 0;
  return finiteHolds == (op == Op::Or) ? truth(finiteHolds) : std::isfinite(a) ? b : a;
}

double comparison(Op op, double a, double b, const PerfVersion& perf) {
  if (perf.comparisonKeepsNan && std::isunordered(a, b)) return undefined;
  switch (op) {
    case Op::Less: return truth(a < b);
    case Op::Greater: return truth(a > b);
    case Op::LessEqual: return truth(a <= b);
    case Op::GreaterEqual: return truth(a >= b);
    default: return truth(a == b);
  }
}

double modulo(double a, double b) {
  const int64_t divisor = truncated(b);
  if (divisor == 0) return undefined;
  return divisor == -1 ? 0 : static_cast<double>(truncated(a) % divisor);
}

/// The checker evaluates millions of nodes, where a call for each would be half the cost.
[[gnu::always_inline]] inline double applyInline(Op op, double a, double b, double c,
                                                 const PerfVersion& perf) {
  switch (op) {
    case Op::Group: return a;
    case Op::Negate: return -a;
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Divide: return b == 0 ? undefined : a / b;
    case Op::Ratio: return b == 0 ? 0 : a / b;
    case Op::Modulo: return modulo(a, b);
    case Op::Min: return a < b ? a : b;
    case Op::Max: return a > b ? a : b;
    case Op::If: return b != 0 ? a : c;
    case Op::And:
    case Op::Xor:
    case Op::Or: return perf.logicIsBitwise ? bitwise(op, a, b) : logic(op, a, b);
    default: return comparison(op, a, b, perf);
  }
}

}  // namespace

double bitwise(Op op, double a, double b) {
  const int64_t x = truncated(a);
  const int64_t y = truncated(b);
  return static_cast<double>(op == Op::Or ? x | y : op == Op::And ? x & y : x ^ y);
}

double apply(Op op, double a, double b, double c, const PerfVersion& perf) {
  return applyInline(op, a, b, c, perf);
}

std::string_view abandons(Op op, double divisor, const PerfVersion& perf) {
  if (op == Op::Divide && divisor == 0 && perf.divisionByZeroFails)
    return "perf gives up the formula on division by zero";
  if (op != Op::Modulo || !(std::abs(divisor) < 1)) return {};
  return divisor == 0 ? "perf gives up the formula on '%' by zero"
                      : "'%' by a value between -1 and 1 crashes perf";
}

std::optional<EvaluationFailure> evaluate(const Expression& expression, std::span<const double> inputs,
                                          const PerfVersion& perf, std::vector<double>& values) {
  values.resize(expression.nodes.size());
  std::optional<EvaluationFailure> failure;
  for (NodeId id = 0; id < values.size(); ++id) {
    const Node& node = expression[id];
    if (arity(node.op) == 0) {
      values[id] = node.op == Op::Number ? node.number : inputs[node.symbol];
      continue;
    }
    values[id] = applyInline(node.op, values[node.operands[0]], values[node.operands[1]],
                             values[node.operands[2]], perf);
    if (std::isnan(values[id]) && !failure) {
      if (const auto reason = abandons(node.op, values[node.right()], perf); !reason.empty())
        failure = {id, reason};
    }
  }
  return failure;
}

}  // namespace pmetric

#include "arch/dimension.hpp"

#include <algorithm>
#include <cmath>

#include "arch/cpu.hpp"

namespace pmetric {
namespace {

/// Powers saturate here, far past anything meant, so that formulas that double cannot overflow them.
constexpr int largestPower = 1000;

/// 10 is as likely a latency or a width as a change of unit, so only 100 and beyond count.
int decadeOf(double value) {
  const double power = std::log10(std::abs(value));
  return std::abs(power) >= 2 && std::abs(power - std::round(power)) < 1e-9
             ? static_cast<int>(std::round(power))
             : 0;
}

Dimension leaf(const Cpu& cpu, const Node& node) {
  if (node.op == Op::Number)
    return {.decade = decadeOf(node.number), .factor = std::abs(node.number), .constant = true};
  if (node.op != Op::Name)
    return {.time = cpu.graph.symbols[node.symbol].name == "#system_tsc_freq" ? -1 : 0, .constant = true};
  const Counter& counter = cpu.counters[node.symbol];
  if (counter.seconds() == 0) return {.degree = counter.isLatency() ? 0 : 1};
  return {.degree = 1, .time = 1, .decade = decadeOf(1 / counter.seconds()), .factor = 1 / counter.seconds()};
}

Dimension inheriting(Dimension result, const Dimension& other) {
  result.mixedDegree = result.mixedDegree || other.mixedDegree;
  result.mixedTime = result.mixedTime || other.mixedTime;
  result.mixedDecade = result.mixedDecade || other.mixedDecade;
  result.guarded = result.guarded || other.guarded;
  result.constant = result.constant && other.constant;
  return result;
}

Dimension product(Dimension a, const Dimension& b, int power) {
  const auto add = [&](int x, int y) { return std::clamp(x + power * y, -largestPower, largestPower); };
  a.degree = add(a.degree, b.degree);
  a.time = add(a.time, b.time);
  a.decade = add(a.decade, b.decade);
  // Only a true zero may have the factor 0, so it is kept from underflowing.
  a.factor = a.isZero() || b.isZero()
                 ? 0
                 : std::clamp(power > 0 ? a.factor * b.factor : a.factor / b.factor, 1e-100, 1e100);
  a.mixedDegree = a.mixedDegree || std::abs(a.degree) == largestPower;
  return inheriting(a, b);
}

/// Two values that an operator needs to be of one kind.
Dimension alike(Dimension a, Dimension b, Op op) {
  // A constant that is only compared with, or stands in for a value, may be any number.
  const bool compared = op != Op::Add && op != Op::Subtract;
  if (a.isZero() || (a.constant && !b.constant && !b.isZero())) std::swap(a, b);
  Dimension result = inheriting(a, b);
  if (b.isZero()) return result;
  if (b.constant && a.degree > 0 && (compared || (op == Op::Add && b.factor <= 1))) {
    result.guarded = true;
    return result;
  }
  result.mixedDegree = result.mixedDegree || a.degree != b.degree;
  const bool roundConstant = b.factor == 1 || b.decade != 0;
  if (b.constant && (compared || !roundConstant || a.time != 0)) return result;
  result.mixedTime = result.mixedTime || a.time != b.time;
  // The constants in a sum of counts are weights, and need not agree.
  result.mixedDecade =
      result.mixedDecade || (a.degree == 0 && a.time == b.time && a.decade != b.decade && !result.constant);
  if (a.degree != 0 && std::abs(b.decade) < std::abs(a.decade)) result.decade = b.decade;
  result.factor = std::max(a.factor, b.factor);
  return result;
}

/// A truth value has no size, whatever it was worked out from.
Dimension truth(const Dimension& operands) {
  Dimension result = inheriting({.constant = true}, operands);
  result.mixedTime = false;
  return result;
}

Dimension measure(const Node& node, const std::vector<Dimension>& known) {
  const Dimension& a = known[node.operands[0]];
  const Dimension& b = known[node.operands[1]];
  switch (node.op) {
    case Op::Negate: return a;
    case Op::Multiply: return product(a, b, 1);
    case Op::Divide:
    case Op::Ratio: return product(a, b, -1);
    case Op::Add:
    case Op::Subtract:
    case Op::Min:
    case Op::Max: return alike(a, b, node.op);
    case Op::Modulo:
      return inheriting({.mixedDegree = a.degree != 0 || b.degree != 0, .constant = true}, inheriting(a, b));
    case Op::If: return inheriting(alike(a, known[node.whenFalse()], node.op), b);
    default: return truth(isComparison(node.op) ? alike(a, b, node.op) : inheriting(a, b));
  }
}

}  // namespace

void measureGraph(Cpu& cpu) {
  cpu.dimensions.reserve(cpu.graph.nodes.size());
  for (NodeId id = cpu.dimensions.size(); id < cpu.graph.nodes.size(); ++id) {
    const Node& node = cpu.graph[id];
    cpu.dimensions.push_back(arity(node.op) == 0 ? leaf(cpu, node) : measure(node, cpu.dimensions));
  }
}

}  // namespace pmetric

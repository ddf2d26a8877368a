#include "grammar/requested.hpp"

#include <cmath>

namespace pmetric {
namespace {

struct Folded {
  double value = NAN;
  /// A bit for each operand whose events are still wanted.
  unsigned wanted = 0b111;
};

Folded fold(Op op, double a, double b, double c, const PerfVersion& perf) {
  if (op == Op::If) {
    if (std::isfinite(b)) return b != 0 ? Folded{a, 0b001} : Folded{c, 0b100};
    return a == c ? Folded{a, 0} : Folded{};
  }
  if (op == Op::Min || op == Op::Max) return {};
  if (arity(op) == 1) return {apply(op, a, 0, 0, perf)};
  const bool byZero = (op == Op::Divide || op == Op::Ratio) && b == 0;
  if (byZero || (std::isfinite(a) && std::isfinite(b))) return {apply(op, a, b, 0, perf), 0};
  if ((op == Op::And || op == Op::Or) && !perf.logicIsBitwise) {
    if (const double settled = apply(op, a, b, 0, perf); std::isfinite(settled)) return {settled, 0};
  }
  return {};
}

}  // namespace

Requests requestedSymbols(const Expression& expression, std::span<const double> inputs,
                          const PerfVersion& perf) {
  const size_t size = expression.nodes.size();
  Requests requests{std::vector<bool>(expression.symbols.size()), std::vector<double>(size, NAN), {}};
  std::vector<double>& constants = requests.constants;
  std::vector<uint8_t> wantedOperands(size);
  for (NodeId id = 0; id < size; ++id) {
    const Node& node = expression[id];
    if (node.op == Op::Number) {
      constants[id] = node.number;
    } else if (isSymbol(node.op)) {
      if (node.op != Op::Name && node.op != Op::SourceCount) constants[id] = inputs[node.symbol];
    } else {
      const auto [a, b, c] = node.operands;
      const Folded folded = fold(node.op, constants[a], constants[b], constants[c], perf);
      constants[id] = folded.value;
      wantedOperands[id] = folded.wanted;
      if (const auto reason = abandons(node.op, constants[b], perf); !reason.empty() && !requests.failure) {
        requests.failure = {id, reason};
      }
    }
  }
  std::vector<bool> live(size);
  live.back() = true;
  for (size_t id = size; id-- > 0;) {
    const Node& node = expression.nodes[id];
    if (!live[id]) continue;
    if (isSymbol(node.op)) requests.needed[node.symbol] = true;
    for (size_t at = 0; at < arity(node.op); ++at) {
      if ((wantedOperands[id] >> at & 1U) != 0) live[node.operands[at]] = true;
    }
  }
  return requests;
}

}  // namespace pmetric

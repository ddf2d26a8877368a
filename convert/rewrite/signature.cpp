#include "convert/rewrite/signature.hpp"

#include <fmt/format.h>

#include <cmath>

namespace pmetric {
namespace {

constexpr uint64_t prime = (uint64_t{1} << 61U) - 1;

uint64_t times(uint64_t a, uint64_t b) {
  const __uint128_t product = static_cast<__uint128_t>(a) * b;
  const uint64_t folded = static_cast<uint64_t>(product & prime) + static_cast<uint64_t>(product >> 61U);
  return folded >= prime ? folded - prime : folded;
}

uint64_t power(uint64_t base, uint64_t exponent) {
  uint64_t result = 1;
  for (; exponent > 0; exponent >>= 1U, base = times(base, base))
    result = (exponent & 1U) != 0 ? times(result, base) : result;
  return result;
}

uint64_t scramble(uint64_t seed) {
  seed = (seed + 1) * 0x9e3779b97f4a7c15U;
  seed = (seed ^ (seed >> 30U)) * 0xbf58476d1ce4e5b9U;
  return (seed ^ (seed >> 27U)) % prime;
}

/// In decimal, so that `0.01 * x` is `x / 100`.
Signature ofNumber(double number) {
  if (!std::isfinite(number)) return {scramble(0)};
  const std::string text = fmt::format("{:.14e}", std::abs(number));
  const uint64_t digits = std::stoull(text.substr(0, 1) + text.substr(2, 14));
  const int exponent = std::stoi(text.substr(17)) - 14;
  return {times(number < 0 ? prime - digits : digits, power(10, std::max(exponent, 0))),
          power(10, std::max(-exponent, 0))};
}

/// Of a formula that cannot be taken apart into factors.
Signature whole(uint64_t value, const std::bitset<512>& needs) {
  Signature signature{value, 1, needs};
  signature.factors.set(scramble(value) % 512);
  return signature;
}

}  // namespace

uint64_t Signature::value() const {
  return below == 1 ? above : times(above, power(below, prime - 2));
}

Signature Signature::combine(Op op, const Signature& a, const Signature& b) {
  const auto needs = a.needs | b.needs;
  if (op == Op::Multiply)
    return {times(a.above, b.above), times(a.below, b.below), needs, a.factors | b.factors};
  if (op == Op::Divide)
    return {times(a.above, b.below), times(a.below, b.above), needs | b.factors, a.factors};
  const uint64_t right = times(b.above, a.below);
  return {(times(a.above, b.below) + (op == Op::Add ? right : prime - right)) % prime,
          times(a.below, b.below), needs};
}

std::vector<Signature> signaturesOf(const Cpu& cpu) {
  std::vector<Signature> all;
  all.reserve(cpu.graph.nodes.size());
  for (const Node& node : cpu.graph.nodes) {
    if (node.op == Op::Number) {
      all.push_back(ofNumber(node.number));
    } else if (isSymbol(node.op)) {
      all.push_back(whole(scramble(node.symbol + 1), std::bitset<512>().set(node.symbol % 512)));
      all.back().factors = std::bitset<512>().set(511 - node.symbol % 512);
    } else if (node.op == Op::Multiply || node.op == Op::Divide) {
      all.push_back(Signature::combine(node.op, all[node.left()], all[node.right()]));
    } else if (node.op == Op::Add || node.op == Op::Subtract) {
      const Signature sum = Signature::combine(node.op, all[node.left()], all[node.right()]);
      all.push_back(whole(sum.value(), sum.needs));
    } else {
      uint64_t value = 0;
      std::bitset<512> needs;
      for (const NodeId child : node.children()) {
        const uint64_t own = scramble(all[child].value());
        value = node.op == Op::Min || node.op == Op::Max ? value + own : scramble(value) + own;
        needs |= all[child].needs;
      }
      all.push_back(whole(scramble(value + static_cast<uint64_t>(node.op)), needs));
    }
    all.back().above = all.back().value();
    all.back().below = 1;
  }
  return all;
}

}  // namespace pmetric

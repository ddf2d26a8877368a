#include "lint/ratio.hpp"

#include <algorithm>
#include <cmath>

namespace pmetric {
namespace {

constexpr size_t largestRatio = 60;

/// Nothing unless the node is linear in counts.
std::optional<Ratio::Side> sideOf(const Cpu& cpu, NodeId root) {
  Ratio::Side side;
  for (std::vector<NodeId> pending{root}; !pending.empty();) {
    const NodeId id = pending.back();
    const Node& node = cpu.graph[id];
    pending.pop_back();
    if (cpu.dimensions[id].constant) continue;
    if (cpu.dimensions[id].degree != 1 || pending.size() + side.events.size() > largestRatio)
      return std::nullopt;
    // Of a choice by SMT or the like, the last arm is the plain one.
    if (node.op == Op::If)
      pending.push_back(cpu.dimensions[node.whenFalse()].constant ? node.whenTrue() : node.whenFalse());
    if (node.op != Op::If) pending.insert(pending.end(), node.children().begin(), node.children().end());
    if (node.op != Op::Name) continue;
    const Counter& counter = cpu.counterAt(id);
    const std::string words = wordsOf(counter.eventName);
    // With a counter mask or the like, the name no longer says what is counted.
    const Counted counted = counter.terms.empty() ? countedBy(words) : Counted();
    const bool agrees = side.events.empty() || counted.kind == side.counted.kind;
    side.counted = {agrees ? counted.kind : "",
                    agrees && counted.all && (side.events.empty() || side.counted.all)};
    side.events.push_back(id);
    side.words += words;
  }
  return side;
}

}  // namespace

double widthBelow(const Cpu& cpu, const Metric& metric) {
  const Dimension& dimension = cpu.dimensions[metric.expr.root()];
  const auto isSlots = [&](NodeId id) {
    return cpu.graph[id].op == Op::Literal && cpu.graph.symbols[cpu.graph[id].symbol].name == "#slots";
  };
  const double literal =
      std::ranges::any_of(cpu.graph.reachable(metric.expr.root(), 2 * largestRatio), isSlots) ? 8 : 1;
  // A factor of 100 may be folded into the width, as in `25 * a / cycles`.
  const double whole =
      metric.scale.isPercent() ? 100 / metric.scale.factor : std::pow(10.0, dimension.decade);
  return literal * whole / dimension.factor;
}

std::optional<Ratio> ratioOf(const Cpu& cpu, const Metric& metric) {
  if (!metric.expr.sound()) return std::nullopt;
  const Dimension& whole = cpu.dimensions[metric.expr.root()];
  if (whole.constant || whole.mixedDegree || whole.degree != 0 || whole.time != 0) return std::nullopt;
  std::vector<NodeId> above;
  std::vector<NodeId> below;
  size_t steps = 0;
  bool widened = false;
  for (std::vector<std::pair<NodeId, bool>> pending{{metric.expr.root(), true}}; !pending.empty();) {
    const auto [id, isAbove] = pending.back();
    pending.pop_back();
    const Node& node = cpu.graph[id];
    if (++steps > largestRatio) return std::nullopt;
    if (const Dimension& part = cpu.dimensions[id]; part.constant) {
      widened = widened || (!isAbove && part.factor > 1 && part.decade == 0);
      continue;
    }
    if (node.op == Op::Multiply || node.op == Op::Divide || node.op == Op::Ratio) {
      pending.insert(pending.end(),
                     {{node.left(), isAbove}, {node.right(), isAbove == (node.op == Op::Multiply)}});
    } else if (node.op == Op::If && cpu.dimensions[node.whenFalse()].constant) {
      pending.emplace_back(node.whenTrue(), isAbove);
    } else {
      (isAbove ? above : below).push_back(id);
    }
  }

  if (above.size() != 1 || below.size() != 1) return std::nullopt;
  auto numerator = sideOf(cpu, above[0]);
  auto denominator = sideOf(cpu, below[0]);
  if (!numerator || !denominator) return std::nullopt;
  return Ratio{std::move(*numerator), std::move(*denominator), widened};
}

}  // namespace pmetric

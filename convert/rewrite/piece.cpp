#include "convert/rewrite/piece.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/print.hpp"

namespace pmetric {

std::string Piece::asOperand(Op parent, size_t position) const {
  return needsBrackets(parent, op, position) ? "(" + text + ")" : text;
}

Piece Piece::joined(const Piece& left, Op op, const Piece& right) {
  return {fmt::format("{} {} {}", left.asOperand(op, 0), spelling(op), right.asOperand(op, 1)), op};
}

Piece Piece::spliced(const Syntax& syntax, NodeId id, std::span<const Piece> operands) {
  const Node& node = syntax[id];
  if (node.op == Op::Group && operands[0].op == Op::Name && syntax[node.left()].op != Op::Name)
    return operands[0];
  Piece piece{"", node.op};
  uint32_t copied = syntax.spans[id].whole.begin;
  for (size_t at = 0; at < operands.size(); ++at) {
    const NodeId old = node.operands[at];
    piece.text += Span{copied, syntax.spans[old].whole.begin}.of(syntax.text);
    piece.text += operands[at].op == syntax[old].op ? operands[at].text : operands[at].asOperand(node.op, at);
    copied = syntax.spans[old].whole.end;
  }
  piece.text += Span{copied, syntax.spans[id].whole.end}.of(syntax.text);
  return piece;
}

std::vector<Extent> extentsOf(const Cpu& cpu) {
  std::vector<Extent> extents;
  extents.reserve(cpu.graph.nodes.size());
  for (const Node& node : cpu.graph.nodes) {
    Extent extent{.events = node.op == Op::Name ? 1.0 : 0.0};
    for (const NodeId child : node.children()) {
      extent.nodes += extents[child].nodes;
      extent.events += extents[child].events;
      extent.depth = std::max(extent.depth, extents[child].depth + 1);
    }
    extents.push_back(extent);
  }
  return extents;
}

std::vector<MetricId> innerFirst(const Cpu& cpu) {
  std::vector<MetricId> order;
  for (MetricId id = 0; id < cpu.metrics.size(); ++id) {
    if (cpu.metrics[id].expr.sound()) order.push_back(id);
  }
  std::ranges::sort(order, {}, [&](MetricId id) { return cpu.metrics[id].rank; });
  return order;
}

}  // namespace pmetric

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "convert/rewrite/piece.hpp"
#include "convert/rewrite/rewriter.hpp"
#include "grammar/print.hpp"

namespace pmetric {
namespace {

constexpr size_t largestFormula = 2000;
constexpr int largestPower = 2;

/// Writes a formula times a power of 100, where the metrics that it names have moved by such powers too.
class Rescaler {
 public:
  struct Text {
    Piece piece;
    /// How many times `100 *` or `/ 100` had to be added.
    int factors = 0;

    bool operator<(const Text& other) const {
      return std::pair(factors, piece.text.size()) < std::pair(other.factors, other.piece.text.size());
    }
  };

  Rescaler(const Formula& formula, const std::vector<int>& powers)
      : formula_(formula), syntax_(*formula.syntax), powers_(powers) {
    for (NodeId id = 0; id < syntax_.nodes.size(); ++id) {
      const auto isMoved = [&](NodeId child) { return moved_[child]; };
      moved_.push_back(powerAt(id) != 0 || std::ranges::any_of(syntax_[id].children(), isMoved));
    }
  }

  /// The shortest text, of those that add the fewest factors, for a node times 100 to the `power`.
  Text scaled(NodeId id, int power) {
    if (power == 0 && !moved_[id]) return {Piece::typed(syntax_, id)};
    if (const auto known = best_.find({id, power}); known != best_.end()) return known->second;
    std::optional<Text> best;
    for (int inner = -largestPower; inner <= largestPower; ++inner) {
      for (Text text : withoutFactor(id, inner)) {
        if (inner != power) text = withFactor(text, power - inner);
        if (!best || text < *best) best = std::move(text);
      }
    }
    return best_[{id, power}] = best.value();
  }

 private:
  int powerAt(NodeId id) const {
    const MetricId metric = syntax_[id].op == Op::Name ? formula_.metricAt(id) : noIndex;
    return metric == noIndex ? 0 : powers_[metric];
  }

  static Text withFactor(const Text& text, int power) {
    const Piece factor{printNumber(std::pow(100, std::abs(power))), Op::Number};
    return {power > 0 ? Piece::joined(factor, Op::Multiply, text.piece)
                      : Piece::joined(text.piece, Op::Divide, factor),
            text.factors + 1};
  }

  /// A bare number beside a percentage, as in `m > 20` or `100 - m`, is on its scale.
  Text beside(NodeId id, int power) {
    if (power == 0 || syntax_[id].op != Op::Number) return scaled(id, power);
    const double number = std::stod(fmt::format("{:.15g}", syntax_[id].number * std::pow(100, power)));
    return {{printNumber(number), Op::Number}};
  }

  Text spliced(NodeId id, const std::vector<Text>& operands) const {
    std::vector<Piece> pieces;
    int factors = 0;
    for (const Text& operand : operands) {
      pieces.push_back(operand.piece);
      factors += operand.factors;
    }
    return {Piece::spliced(syntax_, id, pieces), factors};
  }

  /// The ways to scale a node by changing only what is inside it.
  std::vector<Text> withoutFactor(NodeId id, int power) {
    const Node& node = syntax_[id];
    if (arity(node.op) == 0 || (power == 0 && !moved_[id]))
      return power == powerAt(id) ? std::vector<Text>{{Piece::typed(syntax_, id)}} : std::vector<Text>{};
    if (arity(node.op) == 1) return {spliced(id, {scaled(node.left(), power)})};
    if (node.op == Op::If)
      return {spliced(id, {beside(node.whenTrue(), power), scaled(node.condition(), 0),
                           beside(node.whenFalse(), power)})};
    if (node.op == Op::Multiply || node.op == Op::Divide || node.op == Op::Ratio) return ofProduct(id, power);
    if (node.op == Op::Add || node.op == Op::Subtract || isCall(node.op))
      return {spliced(id, {beside(node.left(), power), beside(node.right(), power)})};
    std::vector<Text> ways;
    for (int both = -1; power == 0 && both <= 1; ++both) {
      if (both == 0 || isComparison(node.op))
        ways.push_back(spliced(id, {beside(node.left(), both), beside(node.right(), both)}));
    }
    return ways;
  }

  std::vector<Text> ofProduct(NodeId id, int power) {
    const Node& node = syntax_[id];
    const int sign = node.op == Op::Multiply ? 1 : -1;
    const auto fits = [](int part) { return std::abs(part) <= largestPower; };
    std::vector<Text> ways;
    for (const int right : {0, 1, -1}) {
      if (fits(power - sign * right))
        ways.push_back(spliced(id, {scaled(node.left(), power - sign * right), scaled(node.right(), right)}));
    }
    const auto alone = [&](NodeId other, int part) {
      if (fits(part)) ways.push_back(scaled(syntax_.inner(other), part));
    };
    if (node.op == Op::Multiply && syntax_[node.left()].is(100)) alone(node.right(), power + 1);
    if (node.op != Op::Ratio && syntax_[node.right()].is(100)) alone(node.left(), power + sign);
    return ways;
  }

  const Formula& formula_;
  const Syntax& syntax_;
  const std::vector<int>& powers_;
  /// For each node, whether a metric below it has moved.
  std::vector<bool> moved_;
  std::map<std::pair<NodeId, int>, Text> best_;
};

bool canMove(const Cpu& cpu, const Metric& metric, bool toScaleUnit) {
  if (metric.scale.isPercent()) return metric.scale.factor == (toScaleUnit ? 1 : 100);
  // With no ScaleUnit, only a hundred times a pure ratio is taken for a percentage.
  const Dimension& dimension = cpu.dimensions[metric.expr.root()];
  return toScaleUnit && metric.text(Key::ScaleUnit).empty() && !dimension.constant && dimension.degree == 0 &&
         dimension.time == 0 && dimension.decade == 2;
}

bool isSmall(const Formula& formula) {
  return formula.sound() && formula.nodes.size() <= largestFormula;
}

}  // namespace

std::vector<Proposal> movePercent(const RewriteRequest& request, bool toScaleUnit) {
  const Cpu& cpu = request.cpu;
  std::vector<int> powers(cpu.metrics.size());
  std::vector<Proposal> proposals;
  const auto propose = [&](MetricId id, Key key, const Formula& formula, const Piece& piece) {
    if (piece.text != formula.syntax->textOf(formula.syntax->root()))
      proposals.push_back({id, key, piece.text});
  };
  for (const MetricId id : innerFirst(cpu)) {
    const Metric& metric = cpu.metrics[id];
    if (!isSmall(metric.expr)) continue;
    const NodeId root = metric.expr.syntax->root();
    Rescaler rescaler(metric.expr, powers);
    Rescaler::Text text = rescaler.scaled(root, 0);
    if (request.licences[id] == RewriteRequest::Licence::Full && canMove(cpu, metric, toScaleUnit)) {
      const Rescaler::Text moved = rescaler.scaled(root, toScaleUnit ? -1 : 1);
      // An event may itself count in percent, and then there is no factor to move.
      if (!toScaleUnit || moved.factors <= text.factors) {
        text = moved;
        powers[id] = toScaleUnit ? -1 : 1;
        const std::string_view label = metric.scale.label.empty() ? "%" : metric.scale.label;
        proposals.push_back({id, Key::ScaleUnit, fmt::format("{}{}", toScaleUnit ? 100 : 1, label)});
      }
    }
    propose(id, Key::MetricExpr, metric.expr, text.piece);
  }
  for (MetricId id = 0; id < cpu.metrics.size(); ++id) {
    const Formula& threshold = cpu.metrics[id].threshold;
    if (isSmall(threshold))
      propose(id, Key::MetricThreshold, threshold,
              Rescaler(threshold, powers).scaled(threshold.syntax->root(), 0).piece);
  }
  return proposals;
}

}  // namespace pmetric

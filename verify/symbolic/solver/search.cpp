#include "verify/symbolic/solver/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "grammar/evaluate.hpp"

namespace pmetric {
namespace {

using Kind = Variable::Kind;

constexpr double largestCount = 0x1p46;
/// What a false comparison costs at the least, and what an undefined one costs.
constexpr double nearMiss = 0.01;
constexpr double undefinedCost = 3;
constexpr int mostFalseHopes = 12;

class Walk {
 public:
  explicit Walk(const Query& query) : query_(query), costs_(query.nodes.size()) {
    std::vector<bool> wanted(query.nodes.size());
    std::vector<bool> required(query.nodes.size());
    wanted.back() = required.back() = true;
    for (NodeId id = query.root() + 1; id-- > 0;) {
      const Node& node = query[id];
      if (wanted[id]) truths_.insert(truths_.begin(), id);
      for (const NodeId child : node.children()) {
        wanted[child] = wanted[child] || (wanted[id] && isLogic(node.op));
        required[child] = required[child] || (required[id] && node.op == Op::And);
      }
      // Chance would never meet an equation, so one that gives a variable sets it.
      if (required[id] && node.op == Op::Equal && isSymbol(query[node.left()].op)) equations_.push_back(id);
    }
  }

  std::optional<std::vector<double>> run(size_t steps, std::span<const double> start) {
    std::vector<double> inputs(query_.variables.size());
    const size_t patience = 20 + 12 * inputs.size();
    double cost = 0;
    int falseHopes = 0;
    for (size_t step = 0, stuck = patience; step < steps; ++step, ++stuck) {
      std::vector<double>& tried = scratch_ = inputs;
      const bool restart = stuck >= patience;
      if (restart) scatter(tried, step == 0);
      for (size_t at = 0; step == 0 && at < start.size(); ++at)
        tried[at] = start[at] > 0 ? start[at] : tried[at];
      for (size_t moves = restart || tried.empty() ? 0 : 1 + below(3) / 2; moves > 0; --moves) nudge(tried);
      const double triedCost = costOf(tried);
      if (triedCost == 0 && query_.holdsAt(tried)) return tried;
      // Where only rounding or sheer size stands in the way, more tries will not help.
      if (tried.empty() || (triedCost == 0 && ++falseHopes == mostFalseHopes)) break;
      if (restart || triedCost < cost * 0.99) stuck = 0;
      if (restart || triedCost <= cost) {
        inputs.swap(tried);
        cost = triedCost;
      }
    }
    return std::nullopt;
  }

  /// 0 where the query holds, and more the further it is from holding.
  double costOf(std::vector<double>& inputs) {
    evaluate(query_, inputs, newestPerf(), values_);
    for (const NodeId id : equations_) {
      const double value = values_[query_[id].right()];
      const SymbolId symbol = query_[query_[id].left()].symbol;
      if (value == inputs[symbol] || !(value >= 0) ||
          (query_.kinds[symbol] == Kind::Switch && value != 0 && value != 1))
        continue;
      inputs[symbol] = value;
      evaluate(query_, inputs, newestPerf(), values_);
    }
    for (const NodeId id : truths_) costs_[id] = costsOf(id);
    return costs_.back().toHold;
  }

 private:
  struct Costs {
    double toHold = 0;
    double toFail = 0;
  };

  size_t below(size_t limit) { return (random_() >> 8U) % limit; }
  /// Between -1 and 1.
  double spread() { return static_cast<double>(below(2001)) / 1000 - 1; }

  void scatter(std::vector<double>& inputs, bool gently) {
    const double width = gently ? 2 : static_cast<double>(2 + below(12));
    // Only a formula that depends on the length of the run needs small counts.
    const double middle = gently || below(4) > 0 ? 20 : 2;
    for (size_t at = 0; at < inputs.size(); ++at) {
      const Kind kind = query_.kinds[at];
      inputs[at] = std::round(kind == Kind::Switch  ? static_cast<double>(below(2))
                              : kind == Kind::Count ? std::exp2(middle + width * spread())
                                                    : std::exp2(2 + spread()));
    }
  }

  void nudge(std::vector<double>& inputs) {
    const size_t at = below(inputs.size());
    double& value = inputs[at];
    const size_t move = below(24);
    if (query_.kinds[at] == Kind::Switch) {
      value = 1 - value;
    } else if (move < 2) {
      value = move == 0 ? 0 : inputs[below(inputs.size())];
    } else {
      const double stride = move < 5 ? 30 : move < 12 ? 6 : move < 20 ? 1.5 : 0.2;
      value = std::min(std::round(std::max(value, 1.0) * std::exp2(stride * spread())), largestCount);
    }
  }

  Costs costsOf(NodeId id) const {
    const Node& node = query_[id];
    const Costs& a = costs_[node.left()];
    const Costs& b = costs_[node.right()];
    if (node.op == Op::And) return {a.toHold + b.toHold, std::min(a.toFail, b.toFail)};
    if (node.op == Op::Or) return {std::min(a.toHold, b.toHold), a.toFail + b.toFail};
    if (node.op == Op::Xor)
      return {std::min(a.toHold + b.toFail, a.toFail + b.toHold),
              std::min(a.toHold + b.toHold, a.toFail + b.toFail)};
    if (!std::isfinite(values_[id])) return {undefinedCost, undefinedCost};
    double gap = node.op == Op::Number ? 1e9 : 1;
    if (isComparison(node.op)) {
      const double x = values_[node.left()];
      const double y = values_[node.right()];
      // Sides of one sign are as far apart as their ratio, which keeps a slope however far that is.
      const double apart = x * y > 0 ? std::abs(std::log(x / y))
                           : x == y  ? 0
                                     : 10 + std::abs(std::asinh(x - y));
      gap = std::isfinite(apart) ? nearMiss + apart / 20 : undefinedCost;
    }
    return values_[id] != 0 ? Costs{0, gap} : Costs{gap, 0};
  }

  const Query& query_;
  std::minstd_rand random_;
  std::vector<NodeId> truths_;
  std::vector<NodeId> equations_;
  std::vector<double> values_;
  std::vector<double> scratch_;
  std::vector<Costs> costs_;
};

}  // namespace

std::optional<std::vector<double>> searchFor(const Query& query, size_t steps,
                                             std::span<const double> start) {
  return Walk(query).run(steps, start);
}

std::vector<double> shrink(const Query& query, std::vector<double> inputs) {
  Walk walk(query);
  const auto take = [&](std::vector<double> tried) {
    const bool smaller = walk.costOf(tried) == 0 &&
                         std::reduce(tried.begin(), tried.end()) < std::reduce(inputs.begin(), inputs.end());
    if (!smaller || !query.holdsAt(tried)) return false;
    inputs = std::move(tried);
    return true;
  };
  const auto takeAll = [&](const auto& change) {
    std::vector<double> tried = inputs;
    for (size_t at = 0; at < tried.size(); ++at)
      tried[at] = query.kinds[at] == Kind::Count ? change(tried[at]) : tried[at];
    return take(tried);
  };
  bool progress = true;
  for (int round = 0; progress && round < 64; ++round) {
    progress = takeAll([](double count) { return std::min(count, 1.0); });
    for (const double divisor : {1000.0, 10.0, 3.0, 2.0}) {
      while (takeAll([&](double count) { return std::ceil(count / divisor); })) progress = true;
    }
    for (size_t at = 0; at < inputs.size(); ++at) {
      const double now = inputs[at];
      for (const double value :
           {0.0, 1.0, 2.0, std::ceil(now / 10), std::ceil(now / 2), std::floor(now * 0.9)}) {
        std::vector<double> tried = inputs;
        tried[at] = value;
        if (value < inputs[at] && take(tried)) progress = true;
      }
    }
  }
  return inputs;
}

}  // namespace pmetric

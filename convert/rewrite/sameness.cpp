#include "convert/rewrite/sameness.hpp"

#include <algorithm>
#include <numeric>

#include "grammar/finding.hpp"

namespace pmetric {
namespace {

/// Gives the formulas of both states one graph, in which most rewrites need no proof: they are one node.
class Joint {
 public:
  std::vector<NodeId> add(const Cpu& cpu) {
    std::vector<NodeId> leaves(cpu.graph.symbols.size());
    for (const auto& [key, leaf] : cpu.leaves) {
      const SymbolId symbol = cpu.graph[leaf].symbol;
      if (!leaves_.contains(key)) leaves_[key] = graph.addSymbol(cpu.graph.symbols[symbol]);
      leaves[symbol] = leaves_[key];
    }
    return graph.insert(cpu.graph, leaves);
  }

  std::vector<NodeId> symbolsBelow(NodeId root) const {
    std::vector<NodeId> nodes = graph.reachable(root);
    std::erase_if(nodes, [&](NodeId id) { return !isSymbol(graph[id].op); });
    return nodes;
  }

  Graph graph;

 private:
  tsl::robin_map<std::string, NodeId> leaves_;
};

class Comparer {
 public:
  Comparer(const Cpu& before, const Cpu& after, Solver& solver)
      : before_(before), after_(after), solver_(solver), old_(joint_.add(before)), new_(joint_.add(after)) {}

  /// Empty if the two are the same.
  std::string reasonAgainst(const Formula& was, double oldFactor, const Formula& is, double newFactor) {
    if (!was.sound()) return "";
    if (!is.sound())
      return is.syntax && is.syntax->error ? "perf would not take the result: " + is.syntax->error->message
                                           : "perf could not work out the result";
    const NodeId first = old_[was.root()];
    const NodeId second = new_[is.root()];
    if (first == second && oldFactor == newFactor) return "";
    if (joint_.symbolsBelow(first) != joint_.symbolsBelow(second))
      return "the result would need other events";
    if (!equivalence_) equivalence_.emplace(std::vector{&before_, &after_}, solver_);
    const Comparison comparison =
        equivalence_->compare({&before_, was.root(), oldFactor}, {&after_, is.root(), newFactor});
    if (comparison.same()) return "";
    return comparison.reason.empty() ? "the result would differ with " + describe(comparison.firstCounts)
                                     : "the result is not proved the same: " + comparison.reason;
  }

 private:
  const Cpu& before_;
  const Cpu& after_;
  Solver& solver_;
  Joint joint_;
  std::vector<NodeId> old_;
  std::vector<NodeId> new_;
  std::optional<Equivalence> equivalence_;
};

/// A formula with an error cannot be compared, and would be wrong once mended if what it names had moved.
bool namesRescaled(const Formula& formula, const Cpu& before, const Cpu& after) {
  return !formula.sound() && std::ranges::any_of(formula.bindings, [&](const Binding& binding) {
    return binding.metric != noIndex &&
           before.metrics[binding.metric].scale.factor != after.metrics[binding.metric].scale.factor;
  });
}

}  // namespace

std::vector<Difference> differencesBetween(const Cpu& before, const Cpu& after, Solver& solver) {
  if (before.metrics.size() != after.metrics.size())
    throw Refusal("the files of " + before.name + " changed during the run");
  Comparer comparer(before, after, solver);
  std::vector<MetricId> order(before.metrics.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](MetricId id) { return after.metrics[id].rank; });
  std::vector<bool> tainted(order.size());
  const auto namesTainted = [&](const Formula& formula) {
    return std::ranges::any_of(formula.bindings, [&](const Binding& binding) {
      return binding.metric != noIndex && tainted[binding.metric];
    });
  };
  std::vector<Difference> differences;
  for (const auto part : {&Metric::expr, &Metric::threshold}) {
    for (const MetricId id : order) {
      const Metric& was = before.metrics[id];
      const Metric& is = after.metrics[id];
      const bool isValue = part == &Metric::expr;
      if (tainted[id] || namesTainted(is.*part)) {
        tainted[id] = tainted[id] || isValue;
        continue;
      }
      std::string reason = namesRescaled(was.*part, before, after)
                               ? "an error keeps it from being rescaled"
                               : comparer.reasonAgainst(was.*part, isValue ? was.scale.factor : 1, is.*part,
                                                        isValue ? is.scale.factor : 1);
      tainted[id] = isValue && !reason.empty();
      if (!reason.empty()) differences.push_back({id, std::move(reason)});
    }
  }
  return differences;
}

}  // namespace pmetric

#include <cmath>
#include <set>

#include "grammar/print.hpp"
#include "verify/symbolic/property.hpp"

namespace pmetric::property {
namespace {

constexpr size_t mostListed = 8;

/// The factors of a denominator that can be zero, as a product is zero exactly where one of them is.
void collectDivisors(Workbench& bench, NodeId denominator, std::set<NodeId>& divisors) {
  std::set<NodeId> seen;
  for (std::vector<NodeId> pending{denominator}; !pending.empty() && divisors.size() <= mostListed;) {
    const Node node = bench.space[pending.back()];
    const NodeId id = pending.back();
    pending.pop_back();
    if (!seen.insert(id).second) continue;
    const bool neverZero = node.op == Op::Number
                               ? node.number != 0
                               : isSymbol(node.op) && bench.space.variables()[node.symbol].isAtLeastOne();
    if (node.op == Op::Multiply) pending.push_back(node.right());
    if (node.op == Op::Multiply || node.op == Op::Divide) {
      pending.push_back(node.left());
    } else if (!neverZero) {
      divisors.insert(id);
    }
  }
}

std::optional<Result> decide(Workbench& bench, const Metric& metric, NodeId value) {
  Space& space = bench.space;
  std::set<NodeId> divisors;
  bool plain = true;
  for (const NodeId id : space.graph().reachable(value)) {
    if (space[id].op == Op::Divide) collectDivisors(bench, space[id].right(), divisors);
    plain =
        plain && space[id].op != Op::Modulo && !(space[id].op == Op::Number && std::isnan(space[id].number));
  }
  if (plain &&
      (divisors.empty() || (!bench.cpu.perf->divisionByZeroFails && bench.prover.algebra.isTotal(value)))) {
    return Result{Verdict::Proved, "has a value for all counts"};
  }
  Result result{Verdict::Conditional, "has a value"};
  for (const NodeId divisor : divisors) {
    const std::string text = space.print(divisor, 300);
    const bool bracketed = precedence(space[divisor].op) <= precedence(Op::Less);
    const bool isNegative = (space[divisor].op == Op::Subtract || space[divisor].op == Op::Negate) &&
                            !bench.prover.sample(space.compare(divisor, Op::Greater, 0)) &&
                            bench.prover.sample(space.compare(divisor, Op::Less, 0));
    result.assumptions.push_back(
        {fmt::format(fmt::runtime(bracketed ? "({}) {} 0" : "{} {} 0"), text, isNegative ? '<' : '>')});
    plain = plain && text.size() <= 300;
  }
  if (!plain || divisors.size() > mostListed) {
    result.assumptions = {{fmt::format("{0} == {0}", escapeName(metric.name))}};
    result.restatesClaim = true;
  }
  return result;
}

}  // namespace

extern const Property defined{"defined", nullptr, decide};

}  // namespace pmetric::property

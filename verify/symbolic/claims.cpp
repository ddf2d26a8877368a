#include "verify/symbolic/claims.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/print.hpp"

namespace pmetric {
namespace {

using Status = Prover::Status;

/// Tries algebra on a comparison, which settles sums that are too large for the solver.
bool provedByAlgebra(Workbench& bench, NodeId claim, Result& result) {
  for (const Case& one : bench.allowedCases(claim, result)) {
    const Node node = bench.space[one.node];
    if (node.op != Op::Equal && node.op != Op::LessEqual && node.op != Op::GreaterEqual) return false;
    const auto atMost = [&](NodeId small, NodeId large) {
      bench.signs.renewBudget();
      return bench.signs.notNegative(bench.space[small].is(0) ? large
                                                              : bench.space.add(Op::Subtract, large, small));
    };
    const Signs::Result derivation =
        together(node.op == Op::GreaterEqual ? Derivation() : atMost(node.left(), node.right()),
                 node.op == Op::LessEqual ? Derivation() : atMost(node.right(), node.left()));
    if (!derivation || !derivation->relations.empty()) return false;
    bench.cite(result, *derivation, one.node);
  }
  return true;
}

/// Names that the claim spells differently, but that are one counter.
void citeEqualEncodings(Workbench& bench, NodeId node, Result& result) {
  std::map<NodeId, std::string> firstNames;
  for (const NodeId id : bench.cpu.graph.reachable(node)) {
    if (bench.cpu.graph[id].op != Op::Name) continue;
    const std::string name = escapeName(bench.cpu.graph.symbols[bench.cpu.graph[id].symbol].name);
    const auto [first, added] = firstNames.try_emplace(bench.copyOf(id), name);
    if (!added && !equalIgnoringCase(first->second, name))
      result.facts.push_back(
          {first->second + " == " + name, "the encodings: two names for one encoding on one PMU"});
  }
}

Result refute(Workbench& bench, NodeId node, NodeId breach, const Prover::Outcome& outcome) {
  Result result = bench.refuted(breach, outcome, {node}, "the claim is false");
  const Node top = bench.space[bench.copyOf(node)];
  if (outcome.point && isComparison(top.op)) {
    const Point point = bench.prover.shrunk(breach, *outcome.point);
    result.advice = fmt::format(
        "there its sides are {:.6g} and {:.6g}; if those counts cannot occur, say why with an assumption",
        valueAt(bench.space, top.left(), point), valueAt(bench.space, top.right(), point));
  }
  return result;
}

}  // namespace

constexpr RuleInfo unprovedClaim{
    .name = "unproved-claim",
    .severity = Severity::Error,
    .summary = "A claim from `--prove` or pmetric.toml is refuted, or cannot be decided.",
    .explanation = "A claim is judged over all counts that the facts and the assumptions allow and for which "
                   "it is defined. "
                   "It is never conditional. Metric names in it stand for their value before ScaleUnit.",
    .cannotSee = "Rounding and overflow: proofs are over the real numbers.",
    .bad = "[[claim]]\nholds = 'cycles:k < cycles'",
    .good = "[[claim]]\nholds = 'cycles:k <= cycles'",
    .exampleFile = "pmetric.toml",
};

Result decideClaim(Workbench& bench, const Statement& claim, NodeId node) {
  const NodeId statement = bench.copyOf(node);
  if (statement == noNode) return {Verdict::Unknown, std::string(Space::refusal)};
  const Prover::Outcome defined = bench.prover.find(bench.space.isDefined(statement), Solver::thoroughly);
  if (defined.status == Status::Impossible) {
    throw Refusal(fmt::format("on {}, '{}' is defined for no counts that the facts and assumptions allow",
                              bench.cpu.name, clip(claim.text(), 200)));
  }
  if (defined.status == Status::Unknown)
    return {Verdict::Unknown, "it may be defined for no counts: " + defined.reason};
  const NodeId breach = bench.space.negation(statement);
  // Counts that are all in use tell more than zeros do.
  const NodeId telling = bench.space.both(bench.allPositive(statement), breach);
  if (auto point = bench.prover.sample(telling))
    return refute(bench, node, telling, {Status::Found, std::move(point)});
  Result result{Verdict::Proved, "holds for all counts"};
  if (!provedByAlgebra(bench, statement, result)) {
    const Prover::Outcome outcome = bench.prover.find(breach, Solver::thoroughly);
    if (outcome.status != Status::Impossible) return refute(bench, node, breach, outcome);
    result.facts.clear();
    bench.cite(result, bench.prover.neededFacts(breach, outcome.facts, Solver::briefly));
  }
  citeEqualEncodings(bench, node, result);
  return result;
}

}  // namespace pmetric

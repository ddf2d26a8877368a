#include <algorithm>

#include "verify/symbolic/property.hpp"

namespace pmetric::property {
namespace {

constexpr RuleInfo rule{
    .name = "dead-arm",
    .severity = Severity::Warning,
    .summary = "One arm of a conditional is never taken.",
    .explanation =
        "Each arm must be taken for some counts and some setting of the literals, given the "
        "conditions around it. A test that is only repeated inside the arithmetic of its own arm is a "
        "note.",
    .cannotSee = "An arm that is taken only where its condition is undefined.",
    .bad = R"([
  {"MetricName": "per_core", "MetricExpr": "cycles / 2 if #smt_on > 1 else cycles"}
])",
    .good = R"([
  {"MetricName": "per_core", "MetricExpr": "cycles / 2 if #smt_on > 0 else cycles"}
])",
    .coveredBy = "constant-condition",
};

constexpr size_t mostConditionals = 200;

std::optional<Result> decide(Workbench& bench, const Metric& metric, NodeId value) {
  const Syntax& syntax = *metric.expr.syntax;
  const auto conditionals = static_cast<size_t>(std::ranges::count(syntax.nodes, Op::If, &Node::op));
  if (conditionals == 0) return std::nullopt;
  if (conditionals > mostConditionals) return Result{Verdict::Unknown, "it has too many conditionals"};
  Space& space = bench.space;
  Result result{Verdict::Proved, "each arm of its conditionals is taken for some counts"};
  std::vector<NodeId> reachedIf(syntax.nodes.size(), space.number(1));
  std::vector<bool> isArm(syntax.nodes.size());
  for (NodeId id = syntax.root() + 1; id-- > 0;) {
    const Node& node = syntax[id];
    for (const NodeId child : node.children()) {
      reachedIf[child] = reachedIf[id];
      isArm[child] = node.op == Op::If || (node.op == Op::Group && isArm[id]);
    }
    if (node.op != Op::If) continue;
    const NodeId condition = bench.copyOf(metric.expr.nodes[node.condition()]);
    reachedIf[node.whenTrue()] = space.both(reachedIf[id], condition);
    reachedIf[node.whenFalse()] = space.both(reachedIf[id], space.negation(condition));
    for (const NodeId arm : {node.whenTrue(), node.whenFalse()}) {
      Prover::Outcome outcome = bench.prover.find(reachedIf[arm]);
      if (outcome.status == Prover::Status::Unknown) result = {Verdict::Unknown, outcome.reason};
      if (outcome.status != Prover::Status::Impossible) continue;
      // The user may well assume a setting under which one arm is dead.
      const auto isAssumed = [&](FactId fact) { return bench.prover.facts[fact].assumed; };
      if (std::erase_if(outcome.facts, isAssumed) > 0 &&
          bench.prover.solveGiven(reachedIf[arm], outcome.facts, Solver::briefly).status !=
              Prover::Status::Impossible)
        return std::nullopt;
      result = refutedAnywhere(bench, metric, value,
                               fmt::format("the arm '{}' is never taken", clip(syntax.textOf(arm), 50)));
      bench.cite(result, outcome.facts);
      // Expanding a macro often repeats a test inside the arithmetic of one of its own arms.
      result.harmless =
          !isArm[id] && bench.prover.sample(arm == node.whenTrue() ? condition : space.negation(condition));
      result.where = metric.expr.where(node.condition());
      result.advice = "correct the condition, or remove the arm";
      return result;
    }
  }
  return result;
}

}  // namespace

extern const Property armsTaken{"arms-taken", &rule, decide};

}  // namespace pmetric::property

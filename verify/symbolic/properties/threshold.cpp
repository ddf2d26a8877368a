#include "arch/quantity.hpp"
#include "verify/symbolic/property.hpp"

namespace pmetric::property {
namespace {

constexpr RuleInfo rule{
    .name = "stuck-threshold",
    .severity = Severity::Warning,
    .summary = "A threshold, or a comparison in it, is always true or always false.",
    .explanation = "A threshold sees values before ScaleUnit, so a fraction shown as `100%` is "
                   "compared with 0.1, not 10. It must be able to go both ways while each fraction in "
                   "it stays within 0..1.",
    .cannotSee = "A bound that can be met but is badly chosen.",
    .bad = R"([
  {"MetricName": "missed", "MetricExpr": "branch\\-misses / branches", "ScaleUnit": "100%",
   "MetricThreshold": "missed > 5"}
])",
    .good = R"([
  {"MetricName": "missed", "MetricExpr": "branch\\-misses / branches", "ScaleUnit": "100%",
   "MetricThreshold": "missed > 0.05"}
])",
};

Result stuck(Workbench& bench, const Metric& metric, NodeId value, NodeId part, bool alwaysTrue) {
  const Formula& threshold = metric.threshold;
  const bool whole = part == threshold.syntax->root();
  Result result = refutedAnywhere(
      bench, metric, value,
      fmt::format("{} is {} true while fractions stay within 0..1",
                  whole ? "the threshold" : fmt::format("'{}'", clip(threshold.syntax->textOf(part))),
                  alwaysTrue ? "always" : "never"));
  result.where = threshold.where(part);
  result.advice = "a threshold sees each metric's value before its ScaleUnit";
  return result;
}

/// A share compared with a constant outside its range, which needs no solver and may hide beside a '|'.
std::optional<Result> boundOutOfRange(Workbench& bench, const Metric& metric, NodeId value) {
  const Syntax& syntax = *metric.threshold.syntax;
  for (NodeId id = 0; id < syntax.nodes.size(); ++id) {
    const Node& node = syntax[id];
    const MetricId compared = isComparison(node.op) ? metric.threshold.metricAt(node.left()) : noIndex;
    const auto whole = compared != noIndex ? wholeOf(bench.cpu, bench.cpu.metrics[compared]) : std::nullopt;
    const Node& bound = syntax[syntax.inner(node.right())];
    if (whole && bound.op == Op::Number && bound.number >= *whole * 2)
      return stuck(bench, metric, value, id, node.op == Op::Less);
  }
  return std::nullopt;
}

std::optional<Result> decide(Workbench& bench, const Metric& metric, NodeId value) {
  const Formula& threshold = metric.threshold;
  if (!threshold.sound()) return std::nullopt;
  const NodeId test = bench.copyOf(threshold.root());
  if (test == noNode) return Result{Verdict::Unknown, std::string(Space::refusal)};
  if (auto refuted = boundOutOfRange(bench, metric, value)) return refuted;
  Space& space = bench.space;
  NodeId inRange = space.number(1);
  std::map<NodeId, NodeId> standIns;
  for (const Binding& binding : threshold.bindings) {
    const auto whole = binding.metric != noIndex && binding.needed
                           ? wholeOf(bench.cpu, bench.cpu.metrics[binding.metric])
                           : std::nullopt;
    if (!whole) continue;
    const NodeId share = bench.copyOf(bench.cpu.metrics[binding.metric].expr.root());
    inRange = space.both(inRange, space.both(space.compare(share, Op::GreaterEqual, 0),
                                             space.compare(share, Op::LessEqual, *whole)));
    if (space[share].op != Op::Number) standIns[share] = noNode;
  }
  Result result{Verdict::Proved, "the threshold can be both true and false"};
  for (const bool wanted : {true, false}) {
    const NodeId goal = space.both(inRange, wanted ? test : space.negation(test));
    if (const auto point = bench.prover.sample(goal)) {
      if (wanted) bench.prover.startFrom(*point);
      continue;
    }
    // What no values of the shares can do, no counts can; and that is a far smaller question.
    for (auto& [share, standIn] : standIns)
      standIn = space.addVariable(Variable::Kind::Average, space.print(share, 40));
    Prover::Outcome outcome = bench.prover.solve(space.rewrite(
        goal, [&](NodeId id, const Node&) { return standIns.contains(id) ? standIns[id] : noNode; }));
    if (outcome.status != Prover::Status::Impossible) outcome = bench.prover.solve(goal);
    if (outcome.status == Prover::Status::Unknown) result = {Verdict::Unknown, outcome.reason};
    if (outcome.status != Prover::Status::Impossible) continue;
    result = stuck(bench, metric, value, threshold.syntax->root(), !wanted);
    bench.cite(result, outcome.facts);
    break;
  }
  return result;
}

}  // namespace

extern const Property threshold{"threshold", &rule, decide};

}  // namespace pmetric::property

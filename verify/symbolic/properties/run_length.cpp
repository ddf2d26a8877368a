#include "arch/quantity.hpp"
#include "verify/symbolic/property.hpp"

namespace pmetric::property {
namespace {

constexpr RuleInfo rule{
    .name = "run-length",
    .severity = Severity::Warning,
    .summary = "A metric's value depends on the length of the run in a way that its unit rules "
               "out.",
    .explanation = "Multiply every count and the time by one factor. A ratio, percentage, rate or "
                   "latency must not move, a total must move in step, and the terms of a sum must "
                   "agree. Retirement latencies are not counts, and a `1 +` beside a count is taken "
                   "for a guard against zero.",
    .cannotSee = "A total that should have been a ratio, where neither the unit nor the name says "
                 "so.",
    .bad = R"([
  {"MetricName": "fault_rate", "MetricExpr": "faults", "ScaleUnit": "1faults/sec"}
])",
    .good = R"([
  {"MetricName": "fault_rate", "MetricExpr": "faults / duration_time", "ScaleUnit": "1faults/sec"}
])",
};

NodeId longerRun(Space& space, NodeId value, NodeId factor) {
  return space.rewrite(value, [&](NodeId id, const Node& node) {
    return isSymbol(node.op) && space.variables()[node.symbol].kind == Variable::Kind::Count
               ? space.add(Op::Multiply, factor, id)
               : noNode;
  });
}

/// Holds where a run `factor` times as long does not give the value that it should.
NodeId breachFor(Space& space, NodeId value, NodeId factor, int degree) {
  return space.differ(longerRun(space, value, factor),
                      degree == 0 ? value : space.add(Op::Multiply, factor, value));
}

std::string faultOf(const Dimension& dimension, const Growth& growth) {
  if (dimension.mixedDegree) return "its terms do not grow alike with the length of the run";
  return fmt::format("{} that {} with the length of the run", growth.degree ? growth.kind : "a value",
                     dimension.degree < 0    ? "shrinks"
                     : dimension.degree == 1 ? "grows"
                                             : "grows faster than in step");
}

std::optional<Result> decide(Workbench& bench, const Metric& metric, NodeId value) {
  const Dimension& dimension = bench.cpu.dimensions[metric.expr.root()];
  const Growth growth = growthOf(metric);
  const int degree = growth.degree.value_or(dimension.degree == 1 ? 1 : 0);
  Result holds{Verdict::Proved, degree == 0 ? "does not move with the length of the run"
                                            : "moves in step with the length of the run"};
  if (!dimension.mixedDegree && (dimension.degree == degree || dimension.isZero())) {
    if (!dimension.guarded) return holds;
    return Result{Verdict::Conditional,
                  holds.detail + ", but for a constant beside a count, which is taken for a guard",
                  {},
                  true};
  }
  Space& space = bench.space;
  const NodeId two = space.number(2);
  NodeId breach = space.both(bench.allPositive(value), breachFor(space, value, two, degree));
  Prover::Outcome outcome{Prover::Status::Found, bench.prover.sample(breach)};
  if (!outcome.point) {
    const NodeId factor = space.addVariable(Variable::Kind::Average, "run_length_factor");
    const Prover::Outcome anyFactor = bench.prover.solve(
        space.both(space.compare(factor, Op::Greater, 0), breachFor(space, value, factor, degree)));
    bench.cite(holds, anyFactor.facts);
    if (anyFactor.status == Prover::Status::Impossible) return holds;
    breach = breachFor(space, value, two, degree);
    outcome = bench.prover.find(breach);
    if (outcome.status == Prover::Status::Impossible)
      outcome.reason = "it is right for a run twice as long, but not proved so for every length";
  }
  Result result = bench.refuted(breach, outcome, {metric.expr.root()}, faultOf(dimension, growth));
  if (outcome.point) {
    const double doubled =
        valueAt(space, longerRun(space, value, two), bench.prover.shrunk(breach, *outcome.point));
    result.advice = fmt::format(
        "a run twice as long gives {}; look for a missing or extra factor of cycles or duration_time",
        shownValue(metric, doubled));
  }
  return result;
}

}  // namespace

extern const Property runLength{"run-length", &rule, decide};

}  // namespace pmetric::property

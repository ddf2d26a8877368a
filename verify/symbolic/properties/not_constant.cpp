#include <algorithm>
#include <cmath>
#include <set>

#include "arch/quantity.hpp"
#include "verify/symbolic/property.hpp"

namespace pmetric::property {
namespace {

constexpr RuleInfo rule{
    .name = "constant-metric",
    .severity = Severity::Warning,
    .summary = "A metric reads events, but always has the same value.",
    .explanation = "That includes two names for one encoding divided by each other, and a formula that "
                   "is never defined.",
    .cannotSee = "A metric that is constant only on real workloads.",
    .bad = R"([{"MetricName": "miss_ratio", "MetricExpr": "branch\\-misses / branch\\-misses"}])",
    .good = R"([{"MetricName": "miss_ratio", "MetricExpr": "branch\\-misses / branches"}])",
};

using Status = Prover::Status;

/// Looks for a second value that other counts give, with the literals as they are at `first`.
Prover::Outcome secondValue(Workbench& bench, NodeId value, const Point& first, double seen) {
  Space& space = bench.space;
  // The margin keeps rounding from passing for a second value.
  const double margin = std::abs(seen) * 1e-9;
  const NodeId other = space.either(space.compare(value, Op::Less, seen - margin),
                                    space.compare(value, Op::Greater, seen + margin));
  NodeId pinned = other;
  for (const VariableId id : space.variablesOf(value)) {
    const Variable& variable = space.variables()[id];
    if (variable.kind == Variable::Kind::Literal)
      pinned =
          space.both(pinned, space.compare(variable.leaf, Op::Equal, first.contains(id) ? first.at(id) : 0));
  }
  if (bench.prover.sample(pinned, 50)) return {Status::Found};
  const Form& form = bench.prover.algebra.formOf(value);
  const bool onlyLiterals = std::ranges::all_of(form.factors, [&](const auto& factor) {
    return std::ranges::all_of(bench.prover.algebra.factor(factor.first).terms(),
                               [&](const Polynomial::Term& term) {
                                 return std::ranges::all_of(term.monomial, [&](Atom atom) {
                                   return space[atom].op == Op::Literal || space[atom].op == Op::SourceCount;
                                 });
                               });
  });
  return onlyLiterals ? Prover::Outcome{Status::Impossible} : bench.prover.find(other);
}

std::optional<Result> decide(Workbench& bench, const Metric& metric, NodeId value) {
  if (bench.cpu.dimensions[metric.expr.root()].constant) return std::nullopt;
  Space& space = bench.space;
  std::set<std::string> values;
  std::vector<FactId> facts;
  std::string undecided;
  Result proved{Verdict::Proved, "takes more than one value"};
  const std::vector<Case> allowed = bench.allowedCases(value, proved);
  bool variesOtherwise = false;
  for (const Case& one : space.cases(value)) {
    const Prover::Outcome first = bench.prover.find(space.isDefined(one.node));
    const double seen = first.point ? valueAt(space, one.node, *first.point) : NAN;
    const Prover::Outcome second =
        std::isfinite(seen) ? secondValue(bench, one.node, *first.point, seen) : first;
    const bool varies = std::isfinite(seen) && second.status == Status::Found;
    if (std::ranges::find(allowed, one.setting, &Case::setting) == allowed.end()) {
      variesOtherwise = variesOtherwise || varies;
      continue;
    }
    if (varies) return proved;
    if (second.status != Status::Impossible)
      undecided = second.reason.empty() ? "its value overflows" : second.reason;
    if (std::isfinite(seen)) values.insert(shownValue(metric, seen));
    facts.insert(facts.end(), second.facts.begin(), second.facts.end());
  }
  if (!undecided.empty()) return Result{Verdict::Unknown, undecided};
  // The user may well assume a setting under which a metric has nothing to say.
  if (variesOtherwise) return std::nullopt;
  if (values.empty())
    return Result{.verdict = Verdict::Refuted,
                  .detail = "it has no value for any counts",
                  .advice = "look for a denominator that is always zero"};
  const bool hasLiteral = std::ranges::any_of(space.variablesOf(value), [&](VariableId id) {
    return space.variables()[id].kind == Variable::Kind::Literal;
  });
  Result result =
      refutedAnywhere(bench, metric, value,
                      hasLiteral ? "no count changes its value"
                                 : fmt::format("it is {} whatever the counts", fmt::join(values, " or ")));
  bench.cite(result, facts);
  bench.cite(result, {}, value);
  // Two names for one counter, with a threshold on their ratio, measure the error of multiplexing.
  result.harmless = metric.threshold.sound() && result.witness.size() == 2 &&
                    space.variablesOf(value).size() == 1 &&
                    !equalIgnoringCase(result.witness[0].first, result.witness[1].first);
  result.advice = "look for an event that stands where another was meant, or for two names with one encoding";
  return result;
}

}  // namespace

extern const Property notConstant{"not-constant", &rule, decide};

}  // namespace pmetric::property

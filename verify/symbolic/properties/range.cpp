#include "arch/quantity.hpp"
#include "arch/scale_fit.hpp"
#include "grammar/print.hpp"
#include "verify/symbolic/property.hpp"

namespace pmetric::property {
namespace {

constexpr RuleInfo rule{
    .name = "out-of-range",
    .severity = Severity::Warning,
    .summary = "A metric is negative, or a percentage is above 100, whatever relations hold "
               "between its events.",
    .explanation = "Most ratios leave their range only for impossible counts, such as more misses than "
                   "accesses. The checker works out the relations that keep a metric in range, and "
                   "calls the result conditional. It reports a metric only if no relation that the "
                   "known facts allow does so.",
    .cannotSee = "Whether the relations hold on the hardware.",
    .bad = R"([
  {"MetricName": "hit", "MetricExpr": "(branches + branch\\-misses) / branches",
   "ScaleUnit": "100%"}
])",
    .good = R"([
  {"MetricName": "hit", "MetricExpr": "(branches - branch\\-misses) / branches",
   "ScaleUnit": "100%"}
])",
};

constexpr size_t mostRelations = 6;
constexpr size_t mostVariablesSolved = 8;
constexpr size_t quickSearch = 1500;

class Range {
 public:
  Range(Workbench& bench, const Metric& metric)
      : bench_(bench),
        space_(bench.space),
        metric_(metric),
        whole_(wholeOf(bench.cpu, metric)),
        result_{Verdict::Proved, whole_ ? "within 0-100%" : "not negative"} {}

  Result decide(NodeId value) {
    const std::vector<Case> cases = bench_.allowedCases(value, result_);
    for (const Case& one : cases) {
      if (auto verdict = decideCase(one, value)) return *verdict;
    }
    mergeAssumptions(result_, cases.size());
    if (!result_.assumptions.empty()) result_.verdict = Verdict::Conditional;
    return result_;
  }

 private:
  NodeId breachOf(NodeId value) {
    const NodeId negative = space_.compare(value, Op::Less, 0);
    return whole_ ? space_.either(negative, space_.compare(value, Op::Greater, *whole_)) : negative;
  }

  /// No relation may depend on the length of the run, or absorb a unit factor.
  bool beyondSaving() const {
    const Dimension& dimension = bench_.cpu.dimensions[metric_.expr.root()];
    return dimension.mixedDegree || dimension.mixedDecade ||
           (whole_ && (dimension.degree != 0 || judgeScale(bench_.cpu, metric_).isWrong()));
  }

  /// The verdict on the whole metric, or nothing if `result_` now records this case as proved or conditional.
  std::optional<Result> decideCase(const Case& one, NodeId value) {
    bench_.signs.renewBudget();
    const Signs::Result lower = bench_.signs.notNegative(one.node);
    const Signs::Result upper = whole_ ? bench_.signs.atMost(one.node, exactly(*whole_)) : Derivation();
    const Signs::Result derivation = together(lower, upper);
    if (derivation && derivation->relations.empty()) {
      bench_.cite(result_, *derivation, one.node);
      return std::nullopt;
    }
    const NodeId breach = breachOf(one.node);
    // A large formula is left conditional, which is never wrong, rather than put to the solver.
    const bool settled = space_.variablesOf(one.node).size() > mostVariablesSolved ||
                         bench_.prover.sample(breach, quickSearch);
    const Prover::Outcome outcome = settled ? Prover::Outcome() : bench_.prover.solve(breach);
    if (outcome.status == Prover::Status::Impossible) {
      bench_.cite(result_, outcome.facts);
      return std::nullopt;
    }
    Prover::Outcome inside{Prover::Status::Impossible};
    if (!beyondSaving()) {
      if (derivation && assumeDerivation(one, *derivation)) return std::nullopt;
      inside = assumeClaim(one, lower, upper);
      if (inside.status == Prover::Status::Found) return std::nullopt;
    }
    const Prover::Outcome outside = bench_.prover.find(breach);
    if (outside.status == Prover::Status::Impossible) {
      bench_.cite(result_, outside.facts);
      return std::nullopt;
    }
    if (inside.status == Prover::Status::Unknown) return Result{Verdict::Unknown, inside.reason};
    NodeId shown = space_.both(space_.holds(one.setting), breachOf(value));
    const auto point = bench_.prover.sample(space_.both(bench_.allPositive(value), shown));
    if (point) shown = space_.both(bench_.allPositive(value), shown);
    Result refuted = bench_.refuted(
        shown, point ? Prover::Outcome{Prover::Status::Found, point} : bench_.prover.find(shown),
        {metric_.expr.root()}, "");
    if (refuted.value)
      refuted.detail = fmt::format("it is {}, and no relation between its events prevents that",
                                   *refuted.value < 0 ? "negative" : "above 100%");
    refuted.advice = "look for a wrong sign or operator, or a ratio that is upside down";
    return refuted;
  }

  bool assumeDerivation(const Case& one, const Derivation& derivation) {
    Result tried = result_;
    const NodeId all = assumeRelations(bench_, derivation, one.setting, tried);
    if (tried.assumptions.size() > result_.assumptions.size() + mostRelations) return false;
    if (bench_.prover.findUsual(space_.both(bench_.allPositive(all), all)).status != Prover::Status::Found)
      return false;
    bench_.cite(tried, derivation, one.node);
    result_ = std::move(tried);
    return true;
  }

  /// Falls back on the bounds themselves as the condition, if some positive counts lie inside them.
  Prover::Outcome assumeClaim(const Case& one, const Signs::Result& lower, const Signs::Result& upper) {
    NodeId inside = bench_.allPositive(one.node);
    const auto isOpen = [](const Signs::Result& side) { return !side || !side->relations.empty(); };
    if (isOpen(lower)) inside = space_.both(inside, space_.compare(one.node, Op::Greater, 0));
    if (isOpen(upper)) inside = space_.both(inside, space_.compare(one.node, Op::Less, whole_.value_or(0)));
    Prover::Outcome outcome = bench_.prover.findUsual(inside);
    if (outcome.status != Prover::Status::Found) return outcome;
    const std::string name = escapeName(metric_.name);
    if (isOpen(lower)) result_.assumptions.push_back({name + " >= 0", space_.describe(one.setting)});
    if (isOpen(upper))
      result_.assumptions.push_back(
          {name + " <= " + printNumber(whole_.value_or(0)), space_.describe(one.setting)});
    for (const Signs::Result* side : {&lower, &upper}) {
      if (!isOpen(*side)) bench_.cite(result_, **side, one.node);
    }
    result_.restatesClaim = true;
    return outcome;
  }

  Workbench& bench_;
  Space& space_;
  const Metric& metric_;
  std::optional<double> whole_;
  Result result_;
};

std::optional<Result> decide(Workbench& bench, const Metric& metric, NodeId value) {
  return Range(bench, metric).decide(value);
}

}  // namespace

extern const Property range{"range", &rule, decide};

}  // namespace pmetric::property

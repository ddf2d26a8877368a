#include <algorithm>

#include "arch/quantity.hpp"
#include "grammar/print.hpp"
#include "verify/symbolic/property.hpp"

namespace pmetric::property {
namespace {

constexpr RuleInfo rule{
    .name = "topdown-sum",
    .severity = Severity::Warning,
    .summary = "Top-down level 1 does not add up to 100%, or children do not add up to their "
               "parent.",
    .explanation = "Level 1 is the shares in the group `TopdownL1` or `PipelineL1`, and children are "
                   "those in the group `<parent>_group`. A sum that holds given a relation between "
                   "counts, or a value of `#slots`, is conditional. Children are held to their sum "
                   "only at level 2; deeper sums are listed where they are proved.",
    .cannotSee = "Estimates that are not meant to add up, counts at which a denominator is zero, and groups "
                 "of more than 64 metrics.",
    .bad = R"([
  {"MetricName": "frontend_bound", "MetricExpr": "stalled\\-cycles\\-frontend / cycles",
   "MetricGroup": "TopdownL1", "ScaleUnit": "100%"},
  {"MetricName": "backend_bound", "MetricExpr": "stalled\\-cycles\\-backend / cycles",
   "MetricGroup": "TopdownL1", "ScaleUnit": "100%"},
  {"MetricName": "retiring", "MetricExpr": "1 - frontend_bound", "MetricGroup": "TopdownL1",
   "ScaleUnit": "100%"}
])",
    .good = R"([
  {"MetricName": "frontend_bound", "MetricExpr": "stalled\\-cycles\\-frontend / cycles",
   "MetricGroup": "TopdownL1", "ScaleUnit": "100%"},
  {"MetricName": "backend_bound", "MetricExpr": "stalled\\-cycles\\-backend / cycles",
   "MetricGroup": "TopdownL1", "ScaleUnit": "100%"},
  {"MetricName": "retiring", "MetricExpr": "1 - frontend_bound - backend_bound",
   "MetricGroup": "TopdownL1", "ScaleUnit": "100%"}
])",
};

constexpr int widestPipeline = 32;

/// Decides whether some shares add up to a whole, or to another share.
class Sum {
 public:
  Sum(Workbench& bench, std::vector<const Metric*> members, const Metric* parent)
      : bench_(bench), space_(bench.space), members_(std::move(members)), parent_(parent) {}

  std::optional<Result> decide(bool mustAddUp) {
    NodeId total = space_.number(0);
    std::vector<std::string> terms;
    for (const Metric* member : members_) {
      if (bench_.copyOf(member->expr.root()) == noNode)
        return Result{Verdict::Unknown, std::string(Space::refusal)};
      total = space_.add(Op::Add, total, share(*member));
      terms.push_back(textOf(*member));
    }
    const NodeId excess =
        space_.add(Op::Subtract, total, parent_ != nullptr ? share(*parent_) : space_.number(1));
    const std::string claim =
        fmt::format("{} == {}", fmt::join(terms, " + "), parent_ != nullptr ? textOf(*parent_) : "1");
    result_.detail = claim;
    const std::vector<Case> cases = bench_.allowedCases(asDivisions(excess), result_);
    const auto cancels = [&](const Case& one) { return bench_.prover.algebra.formOf(one.node).isZero(); };
    if (!mustAddUp && !std::ranges::all_of(cases, cancels)) return std::nullopt;
    if (std::ranges::all_of(cases, [&](const Case& one) {
          return derive(one, {}) || deriveForSomeWidth(one) || restate(one, claim);
        })) {
      mergeAssumptions(result_, cases.size());
      result_.verdict = result_.assumptions.empty() ? Verdict::Proved : Verdict::Conditional;
      return result_;
    }
    return refute(total, excess);
  }

 private:
  double wholeOf(const Metric& metric) const { return pmetric::wholeOf(bench_.cpu, metric).value_or(1); }

  NodeId share(const Metric& metric) {
    return space_.add(Op::Divide, bench_.copyOf(metric.expr.root()), space_.number(wholeOf(metric)));
  }

  std::string textOf(const Metric& metric) const {
    return escapeName(metric.name) + (wholeOf(metric) == 1 ? "" : " / " + printNumber(wholeOf(metric)));
  }

  /// No sum holds where d_ratio gives 0 for a zero denominator, so those counts are left out like any others.
  NodeId asDivisions(NodeId root) {
    return space_.rewrite(root, [&](NodeId, const Node& node) {
      return node.op == Op::Ratio ? space_.add(Op::Divide, node.left(), node.right()) : noNode;
    });
  }

  bool derive(const Case& one, const std::optional<NodeId>& width, bool mayRelate = true) {
    Signs& signs = bench_.signsWhereDefined;
    signs.renewBudget();
    const Form form = bench_.prover.algebra.formOf(one.node);
    const Signs::Result derivation =
        together(signs.notNegative(form), signs.notNegative(Algebra::product(form, Algebra::constant(-1))));
    if (!derivation || (!mayRelate && !derivation->relations.empty())) return false;
    Result tried = result_;
    NodeId all = assumeRelations(bench_, *derivation, one.setting, tried);
    if (width) {
      tried.assumptions.push_back({space_.print(*width), space_.describe(one.setting)});
      all = space_.both(all, *width);
    }
    if (bench_.prover.find(space_.both(bench_.allPositive(all), all)).status != Prover::Status::Found)
      return false;
    bench_.cite(tried, *derivation, one.node);
    result_ = std::move(tried);
    return true;
  }

  /// Some members may spell out a width that others take from a literal.
  bool deriveForSomeWidth(const Case& one) {
    for (const VariableId id : space_.variablesOf(one.node)) {
      const NodeId literal = space_.variables()[id].leaf;
      for (int width = 1; space_.variables()[id].names[0] == "#slots" && width <= widestPipeline; ++width) {
        const NodeId fixed = space_.rewrite(one.node, [&](NodeId part, const Node&) {
          return part == literal ? space_.number(width) : noNode;
        });
        // With a relation as well, any width could be made to fit, so it must be one that a member spells
        // out.
        const bool isSpeltOut = std::ranges::any_of(space_.graph().reachable(one.node),
                                                    [&](NodeId part) { return space_[part].is(width); });
        if (derive({one.setting, fixed}, space_.compare(literal, Op::Equal, width), isSpeltOut && width > 1))
          return true;
      }
    }
    return false;
  }

  /// A remainder that is kept from going negative adds up wherever it is not held at zero.
  bool restate(const Case& one, const std::string& claim) {
    const NodeId unclamped = space_.rewrite(one.node, [&](NodeId, const Node& node) {
      return node.op != Op::Max           ? noNode
             : space_[node.left()].is(0)  ? node.right()
             : space_[node.right()].is(0) ? node.left()
                                          : noNode;
    });
    if (!bench_.prover.algebra.formOf(unclamped).isZero()) return false;
    result_.assumptions.push_back({claim, space_.describe(one.setting)});
    result_.restatesClaim = true;
    return true;
  }

  Result refute(NodeId total, NodeId excess) {
    const NodeId breach = space_.both(
        bench_.allPositive(excess),
        space_.either(space_.compare(excess, Op::Less, -0.001), space_.compare(excess, Op::Greater, 0.001)));
    Prover::Outcome outcome = bench_.prover.find(breach);
    if (outcome.status == Prover::Status::Impossible) {
      outcome = bench_.prover.solve(space_.differ(asDivisions(excess), space_.number(0)));
      if (outcome.status != Prover::Status::Impossible)
        return {Verdict::Unknown, "it adds up to within 0.1% for positive counts, but is not proved exact"};
      Result proved{Verdict::Proved, result_.detail};
      bench_.cite(proved, outcome.facts);
      return proved;
    }
    std::vector<NodeId> shown;
    std::vector<std::string_view> names;
    if (parent_ != nullptr) shown.push_back(parent_->expr.root());
    for (const Metric* member : members_) {
      shown.push_back(member->expr.root());
      names.push_back(member->name);
    }
    Result result = bench_.refuted(breach, outcome, shown,
                                   fmt::format("{} do not add up to {}", fmt::join(names, ", "),
                                               parent_ != nullptr ? parent_->name : "100%"));
    if (outcome.point) {
      result.advice = fmt::format(
          "there the sum is {:.4g}%; look for a missing member, or a term that one has and the others lack",
          100 * valueAt(space_, total, bench_.prover.shrunk(breach, *outcome.point)));
    }
    return result;
  }

  Workbench& bench_;
  Space& space_;
  std::vector<const Metric*> members_;
  const Metric* parent_;
  Result result_;
};

std::optional<Result> decideLevelOne(Workbench& bench, const Metric& metric, NodeId /*value*/) {
  const auto members = bench.topdown.levelLedBy(metric);
  return members.empty() ? std::nullopt : Sum(bench, members, nullptr).decide(true);
}

std::optional<Result> decideChildren(Workbench& bench, const Metric& metric, NodeId /*value*/) {
  const auto children = bench.topdown.childrenOf(metric);
  return children.empty() ? std::nullopt : Sum(bench, children, &metric).decide(topdownLevel(metric) == 1);
}

}  // namespace

extern const Property topdownSum{"topdown-sum", &rule, decideLevelOne};
extern const Property topdownChildren{"topdown-children", &rule, decideChildren};

}  // namespace pmetric::property

#include <cmath>

#include "arch/scale_fit.hpp"
#include "verify/symbolic/property.hpp"

namespace pmetric::property {
namespace {

constexpr RuleInfo rule{
    .name = "scale-mismatch",
    .severity = Severity::Warning,
    .summary = "Terms on different scales are added or compared, or a formula's factor does not "
               "fit its unit.",
    .explanation = "A reference yields a metric's value before its ScaleUnit, so a percentage minus a "
                   "fraction is off by a factor of 100. Only round constants of 100 and beyond count "
                   "as a change of scale.",
    .cannotSee = "A wrong factor that is not a power of ten.",
    .bad = R"([
  {"MetricName": "stalled", "MetricExpr": "100 * stalled\\-cycles\\-backend / cycles",
   "ScaleUnit": "1%"},
  {"MetricName": "busy", "MetricExpr": "1 - stalled", "ScaleUnit": "1%"}
])",
    .good = R"([
  {"MetricName": "stalled", "MetricExpr": "100 * stalled\\-cycles\\-backend / cycles",
   "ScaleUnit": "1%"},
  {"MetricName": "busy", "MetricExpr": "100 - stalled", "ScaleUnit": "1%"}
])",
    .coveredBy = "percent-scale unit-scale",
};

/// The innermost part of the metric's own formula whose terms disagree.
NodeId firstMixed(const Cpu& cpu, const Formula& formula) {
  for (NodeId id = 0; id < formula.nodes.size(); ++id) {
    if (cpu.dimensions[formula.nodes[id]].mixedDecade) return id;
  }
  return noNode;
}

std::optional<Result> decide(Workbench& bench, const Metric& metric, NodeId value) {
  const Cpu& cpu = bench.cpu;
  const Formula& formula = metric.expr;
  if (cpu.dimensions[formula.root()].mixedDecade) {
    const NodeId mixed = firstMixed(cpu, formula);
    const Node& node = (*formula.syntax)[mixed];
    std::string detail = "it uses a metric whose terms are on different scales";
    if (arity(node.op) >= 2) {
      const auto side = [&](NodeId id) {
        return fmt::format("'{}' on a scale of {:g}", clip(formula.syntax->textOf(id), 50),
                           std::pow(10.0, cpu.dimensions[formula.nodes[id]].decade));
      };
      detail = fmt::format("it combines {} with {}", side(node.left()), side(node.children().back()));
    }
    Result result = refutedAnywhere(bench, metric, value, detail);
    result.where = formula.where(mixed);
    result.advice = "bring both to one scale; a reference yields a metric's value before its ScaleUnit";
    return result;
  }
  const ScaleVerdict verdict = judgeScale(cpu, metric);
  if (!verdict.isWrong()) {
    return Result{Verdict::Proved, verdict.judged ? "its terms share a scale, and its factor fits its unit"
                                                  : "its terms share a scale"};
  }
  Result result = refutedAnywhere(bench, metric, value, verdict.message);
  result.where = metric.where(Key::ScaleUnit);
  result.advice = verdict.advice;
  return result;
}

}  // namespace

extern const Property scale{"scale", &rule, decide};

}  // namespace pmetric::property

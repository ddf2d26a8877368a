#include <algorithm>
#include <cmath>

#include "grammar/requested.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, const Metric& metric, Reporter& report) {
  const Formula& formula = metric.expr;
  if (!formula.sound() ||
      std::ranges::find(formula.syntax->nodes, Op::If, &Node::op) == formula.syntax->nodes.end())
    return;
  const Syntax& syntax = *formula.syntax;
  const Requests folded =
      requestedSymbols(syntax, std::vector<double>(syntax.symbols.size(), NAN), *cpu.perf);
  for (NodeId id = 0; id < syntax.nodes.size(); ++id) {
    const Node& node = syntax[id];
    if (node.op != Op::If) continue;
    if (const double value = folded.constants[node.condition()]; std::isfinite(value)) {
      report.add(
          formula.where(node.condition()), metric,
          fmt::format("the condition '{}' is always {}", clip(syntax.textOf(node.condition())), value != 0),
          "restore the condition, or keep only the arm that is taken");
      return;
    }
    if (formula.nodes[node.whenTrue()] == formula.nodes[node.whenFalse()]) {
      report.add(formula.where(node.whenFalse()), metric, "both arms of the conditional are the same",
                 "correct one arm, or remove the condition");
      return;
    }
  }
}

}  // namespace

extern const Rule constantCondition{
    .info =
        {
            .name = "constant-condition",
            .severity = Severity::Warning,
            .summary = "A conditional has a constant condition, or two arms that are the same.",
            .explanation = "A converter that replaces `#SMT_on` by its default leaves `a if 1 else b`, which "
                           "is wrong on half the machines.",
            .cannotSee = "Conditions that are constant for a reason that takes a proof, which `dead-arm` "
                         "reports.",
            .bad = R"([{"MetricName": "per_core", "MetricExpr": "cycles / 2 if 1 else cycles"}])",
            .good = R"([{"MetricName": "per_core", "MetricExpr": "cycles / 2 if #SMT_on else cycles"}])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

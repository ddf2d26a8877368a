#include <set>

#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, const Metric& metric, Reporter& report) {
  const Formula& formula = metric.expr;
  if (!formula.sound()) return;
  const Syntax& syntax = *formula.syntax;
  const auto repeated = [&](NodeId id, std::string_view how, Severity severity) {
    report
        .add(formula.where(id), metric, fmt::format("'{}' {}", clip(syntax.textOf(id), 60), how),
             "check whether another event was meant")
        .severity = severity;
  };
  // Each term belongs to the sum at the top of its run of '+'.
  std::vector<NodeId> sumOf(syntax.nodes.size(), noNode);
  std::set<std::pair<NodeId, NodeId>> terms;
  for (NodeId id = syntax.root() + 1; id-- > 0;) {
    const Node& node = syntax[id];
    if (node.op == Op::Add) {
      sumOf[node.left()] = sumOf[node.right()] = sumOf[id] == noNode ? id : sumOf[id];
    } else if (sumOf[id] != noNode && !cpu.dimensions[formula.nodes[id]].constant &&
               !terms.emplace(sumOf[id], formula.nodes[id]).second) {
      return repeated(id, "is added twice", Severity::Warning);
    }
    const bool sameSides = arity(node.op) == 2 && formula.nodes[node.left()] == formula.nodes[node.right()] &&
                           !cpu.dimensions[formula.nodes[id]].constant;
    if (sameSides && node.op != Op::Add && node.op != Op::Multiply && syntax.inner(syntax.root()) != id) {
      return repeated(node.right(), fmt::format("stands on both sides of '{}'", spelling(node.op)),
                      node.op == Op::Subtract || node.op == Op::Divide ? Severity::Note : Severity::Warning);
    }
  }
}

}  // namespace

extern const Rule repeatedOperand{
    .info =
        {
            .name = "repeated-operand",
            .severity = Severity::Warning,
            .summary = "An operand stands twice in one sum, or on both sides of an operator.",
            .explanation =
                "That is what is left when a converter loses the filters or terms that told two "
                "events apart. `x - x` and `x / x` inside a larger formula are notes, as generators "
                "write them where a CPU lacks an event.",
            .cannotSee = "Two names for one encoding.",
            .bad = R"([{"MetricName": "all_faults", "MetricExpr": "minor\\-faults + minor\\-faults"}])",
            .good = R"([{"MetricName": "all_faults", "MetricExpr": "minor\\-faults + major\\-faults"}])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

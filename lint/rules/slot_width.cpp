#include "lint/ratio.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, const Metric& metric, Reporter& report) {
  const auto ratio = wholeOf(cpu, metric) ? ratioOf(cpu, metric) : std::nullopt;
  if (!ratio || ratio->below.counted.kind != "cycles" || !ratio->below.counted.all) return;
  const std::string_view above = ratio->above.counted.kind;
  const bool countsWork =
      above == "operations" || above == "slots" || hasAnyWord(wordsOf(metric.description()), "slot slots");
  const Syntax& syntax = *metric.expr.syntax;
  for (NodeId id = 0; countsWork && above != "cycles" && id < syntax.nodes.size(); ++id) {
    if (syntax[id].op != Op::Divide && syntax[id].op != Op::Ratio) continue;
    // Either `x / (cycles / w)`, or `x / cycles * #slots` with the brackets forgotten.
    const Node& divisor = syntax[syntax.inner(syntax[id].right())];
    const bool dividesCycles =
        divisor.op == Op::Divide && cpu.dimensions[metric.expr.nodes[divisor.right()]].constant &&
        widthBelow(cpu, metric) != 1 &&
        (widthBelow(cpu, metric) < 1 || syntax[syntax.inner(divisor.right())].op == Op::Literal);
    const bool multipliesAfter =
        id + 2 < syntax.nodes.size() && syntax[id + 2].op == Op::Multiply && syntax[id + 2].left() == id &&
        (syntax[id + 1].op == Op::Literal ? lower(syntax.textOf(id + 1)) == "#slots"
                                          : syntax[id + 1].op == Op::Number && syntax[id + 1].number > 1 &&
                                                syntax[id + 1].number <= 16 && widthBelow(cpu, metric) < 1);
    if (!dividesCycles && !multipliesAfter) continue;
    report.add(metric.expr.where(multipliesAfter ? id + 2 : syntax[id].right()), metric,
               "the width ends up above the line, so the share is too large by its square",
               "divide by '(width * cycles)'");
    return;
  }
}

}  // namespace

extern const Rule slotWidth{
    .info =
        {
            .name = "slot-width",
            .severity = Severity::Warning,
            .summary = "A share of slots divides cycles by the width, where it should multiply.",
            .explanation =
                "A pipeline that is four wide has four slots in each cycle, so `ops / (cycles / 4)` "
                "is sixteen times too large. Halving cycles under a condition, as for SMT, is left "
                "alone.",
            .cannotSee = "A width that is simply the wrong number.",
            .bad = R"j([
  {"EventName": "UOPS_ISSUED", "EventCode": "0x0e"},
  {"MetricName": "used", "MetricExpr": "UOPS_ISSUED / (cycles / 4)", "ScaleUnit": "100%"}
])j",
            .good = R"j([
  {"EventName": "UOPS_ISSUED", "EventCode": "0x0e"},
  {"MetricName": "used", "MetricExpr": "UOPS_ISSUED / (cycles * 4)", "ScaleUnit": "100%"}
])j",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule buildChanges{
    .info =
        {
            .name = "build-changes",
            .severity = Severity::Error,
            .summary = "perf's build silently gives a MetricExpr another meaning.",
            .explanation =
                "Python ranks `&`, `^` and `|` above `<` and `>`, and perf ranks them below, so `a "
                "> 1 & b > 1` reaches perf as `(1 & b) > 1`. The build also loses the brackets of "
                "`(a>b) * c`, and drops `x * 0` with its event. Thresholds do not pass through it.",
            .cannotSee = "Changes that leave the value and the events alone.",
            .bad = R"([{"MetricName": "busy", "MetricExpr": "instructions > 1 & cycles > 1"}])",
            .good = R"j([{"MetricName": "busy", "MetricExpr": "(instructions > 1) & (cycles > 1)"}])j",
        },
    .onMetric = problemsOfKind<FormulaProblem::Kind::BuildChanges>,
};

}  // namespace pmetric::rules

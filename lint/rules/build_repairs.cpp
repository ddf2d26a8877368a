#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule buildRepairs{
    .info =
        {
            .name = "build-repairs",
            .severity = Severity::Note,
            .summary = "A MetricExpr only works because perf's build mends it.",
            .explanation =
                "The build adds a missing backslash before `=`, brackets a conditional inside `min` "
                "or `max`, splits `#num_cpus-1`, and works out `2 ** 20`. The same text fails in a "
                "threshold and in perf 6.1.",
            .cannotSee = "Nothing: the formula has its mended meaning in every other check.",
            .bad = R"([{"MetricName": "raw_cycles", "MetricExpr": "cpu@event=0x3c@"}])",
            .good = R"([{"MetricName": "raw_cycles", "MetricExpr": "cpu@event\\=0x3c@"}])",
        },
    .onMetric = problemsOfKind<FormulaProblem::Kind::BuildRepairs>,
};

}  // namespace pmetric::rules

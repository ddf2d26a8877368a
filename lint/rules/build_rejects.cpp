#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule buildRejects{
    .info =
        {
            .name = "build-rejects",
            .severity = Severity::Error,
            .summary = "A MetricExpr is valid at run time, but stops perf's build.",
            .explanation =
                "The build evaluates each MetricExpr as Python. That refuses a minus sign before a "
                "name, a name that starts with a digit, `min` of two constants and, in 6.12, a "
                "number such as `1e-3`.",
            .cannotSee = "Python syntax that no metric author would type.",
            .bad = R"([{"MetricName": "lost", "MetricExpr": "-instructions + cycles"}])",
            .good = R"([{"MetricName": "lost", "MetricExpr": "cycles - instructions"}])",
        },
    .onMetric = problemsOfKind<FormulaProblem::Kind::BuildRejects>,
};

}  // namespace pmetric::rules

#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule syntaxError{
    .info =
        {
            .name = "syntax-error",
            .severity = Severity::Error,
            .summary = "A formula or threshold is not in perf's language.",
            .explanation =
                "perf's build copies a threshold without reading it. At run time a syntax error in "
                "either shows only as \"Cannot find metric or group\".",
            .cannotSee = "Faults after the first in one formula.",
            .bad = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles",
   "MetricThreshold": "ipc > 1 && ipc < 4"}
])",
            .good = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles",
   "MetricThreshold": "ipc > 1 & ipc < 4"}
])",
        },
    .onMetric = problemsOfKind<FormulaProblem::Kind::Syntax>,
};

}  // namespace pmetric::rules

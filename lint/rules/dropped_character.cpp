#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule droppedCharacter{
    .info =
        {
            .name = "dropped-character",
            .severity = Severity::Error,
            .summary = "A formula has a character that perf's lexer skips.",
            .explanation = "The lexer ignores every character that it does not know, so `a >= 7` means `a > "
                           "7`, `!z` means `z`, and square brackets vanish.",
            .cannotSee = "Whether the formula happens to mean the same without the character.",
            .bad = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles", "MetricThreshold": "ipc >= 1"}
])",
            .good = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles", "MetricThreshold": "ipc > 1"}
])",
        },
    .onMetric = problemsOfKind<FormulaProblem::Kind::DroppedCharacter>,
};

}  // namespace pmetric::rules

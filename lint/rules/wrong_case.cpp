#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule wrongCase{
    .info =
        {
            .name = "wrong-case",
            .severity = Severity::Error,
            .summary = "A reference differs in case from the metric that it names.",
            .explanation = "perf finds the metric and opens its events, but stores the value under the "
                           "declared spelling, so the reference yields NaN with no error.",
            .cannotSee = "Nothing: the case of event names does not matter.",
            .bad = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles"},
  {"MetricName": "cpi", "MetricExpr": "1 / IPC"}
])",
            .good = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles"},
  {"MetricName": "cpi", "MetricExpr": "1 / ipc"}
])",
        },
    .onMetric = nameFaultsOfKind<NameFault::Kind::WrongCase>,
};

}  // namespace pmetric::rules

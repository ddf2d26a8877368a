#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule unknownMetric{
    .info =
        {
            .name = "unknown-metric",
            .severity = Severity::Error,
            .summary = "A formula refers to a metric that perf will not find.",
            .explanation = "A reference finds only metrics with the same Unit, and never one in a `sys/` "
                           "folder. A name that is closer to a metric's than to any event's is reported here "
                           "too.",
            .cannotSee = "Metrics that a kernel's scripts generate during the build.",
            .bad = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles"},
  {"MetricName": "cpi", "MetricExpr": "1 / ipcs"}
])",
            .good = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles"},
  {"MetricName": "cpi", "MetricExpr": "1 / ipc"}
])",
        },
    .onMetric = nameFaultsOfKind<NameFault::Kind::UnknownMetric>,
};

}  // namespace pmetric::rules

#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule unknownLiteral{
    .info =
        {
            .name = "unknown-literal",
            .severity = Severity::Error,
            .summary = "A `#literal` does not exist in this release of perf.",
            .explanation = "An unknown literal fails the metric even in an arm that is not taken. Before 7.0 "
                           "most literals must be in lower case, and `#slots` has a value only on arm64.",
            .cannotSee = "Whether a given Arm core publishes its slots.",
            .bad = R"([{"MetricName": "per_core", "MetricExpr": "cycles / #num_core"}])",
            .good = R"([{"MetricName": "per_core", "MetricExpr": "cycles / #num_cores"}])",
        },
    .onMetric = nameFaultsOfKind<NameFault::Kind::UnknownLiteral>,
};

}  // namespace pmetric::rules

#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule unknownPmu{
    .info =
        {
            .name = "unknown-pmu",
            .severity = Severity::Error,
            .summary = "No PMU has the name before an `@`.",
            .explanation =
                "The name must be that of a Unit in the CPU's files or of a kernel driver's PMU. An "
                "instance number and the prefix `uncore_` are optional.",
            .cannotSee = "Whether the machine has an instance with that number.",
            .bad = R"([{"MetricName": "ticks", "MetricExpr": "mrs@tsc@"}])",
            .good = R"([{"MetricName": "ticks", "MetricExpr": "msr@tsc@"}])",
        },
    .onMetric = nameFaultsOfKind<NameFault::Kind::UnknownPmu>,
};

}  // namespace pmetric::rules

#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule malformedEvent{
    .info =
        {
            .name = "malformed-event",
            .severity = Severity::Error,
            .summary = "An event is not written in a form that perf can open.",
            .explanation =
                "An event is `NAME`, `NAME:mods`, `pmu@terms@mods` or `NAME@terms@`. A colon cannot "
                "share a name with `-` or `@`, and a single `@` crashes perf.",
            .cannotSee = "Nothing that depends on the machine.",
            .bad = R"([{"MetricName": "user_faults", "MetricExpr": "page\\-faults:u"}])",
            .good = R"([{"MetricName": "user_faults", "MetricExpr": "faults:u"}])",
        },
    .onMetric = nameFaultsOfKind<NameFault::Kind::MalformedEvent>,
};

}  // namespace pmetric::rules

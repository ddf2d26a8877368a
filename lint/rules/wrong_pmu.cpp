#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule wrongPmu{
    .info =
        {
            .name = "wrong-pmu",
            .severity = Severity::Error,
            .summary = "An event is asked of a PMU that does not have it.",
            .explanation =
                "In `pmu@event@` the event's Unit must map to that PMU. On a hybrid CPU there is no "
                "`cpu`, and a metric for one kind of core can use only that kind's events.",
            .cannotSee = "Events given by raw codes.",
            .bad = R"([
  {"EventName": "UNC_ARB_OCCUPANCY.RD", "EventCode": "0x85", "Unit": "ARB"},
  {"MetricName": "reads", "MetricExpr": "cpu@UNC_ARB_OCCUPANCY.RD@"}
])",
            .good = R"([
  {"EventName": "UNC_ARB_OCCUPANCY.RD", "EventCode": "0x85", "Unit": "ARB"},
  {"MetricName": "reads", "MetricExpr": "arb@UNC_ARB_OCCUPANCY.RD@"}
])",
        },
    .onMetric = nameFaultsOfKind<NameFault::Kind::WrongPmu>,
};

}  // namespace pmetric::rules

#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule notInDriver{
    .info =
        {
            .name = "not-in-driver",
            .severity = Severity::Warning,
            .summary = "The kernel has an event or term, but not for this CPU's models.",
            .explanation =
                "Drivers offer C-state residencies, some MSRs and uncore terms model by model. The "
                "models are those that the mapfile gives the folder.",
            .cannotSee = "Drivers newer than Linux 6.12, and models that it does not list.",
            .bad = R"([{"MetricName": "c9", "MetricExpr": "cstate_pkg@c9\\-residency@ / msr@tsc@"}])",
            .good = R"([{"MetricName": "c6", "MetricExpr": "cstate_pkg@c6\\-residency@ / msr@tsc@"}])",
        },
    .onMetric = nameFaultsOfKind<NameFault::Kind::NotInDriver>,
};

}  // namespace pmetric::rules

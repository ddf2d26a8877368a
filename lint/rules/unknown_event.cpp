#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule unknownEvent{
    .info =
        {
            .name = "unknown-event",
            .severity = Severity::Error,
            .summary = "A name is neither a metric nor an event of this CPU.",
            .explanation =
                "perf fails the whole `-M` request, the rest of a group included. Names are looked "
                "up in the CPU's files, among perf's generic events, and among those that kernel "
                "drivers define. An event behind its own `has_event` may be missing.",
            .cannotSee = "Events that firmware lists, which are counted as not checked, and those of drivers "
                         "newer than our data; pmetric.toml can add them.",
            .bad = R"([{"MetricName": "ipc", "MetricExpr": "instructions / cycle"}])",
            .good = R"([{"MetricName": "ipc", "MetricExpr": "instructions / cycles"}])",
        },
    .onMetric = nameFaultsOfKind<NameFault::Kind::UnknownEvent>,
};

}  // namespace pmetric::rules

#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule unknownModifier{
    .info =
        {
            .name = "unknown-modifier",
            .severity = Severity::Error,
            .summary = "An event has a modifier that perf rejects.",
            .explanation =
                "Modifiers are single letters such as `k` and `u`, each given once. Vendor suffixes "
                "such as `:SUP` and `:c1` must be translated.",
            .cannotSee = "Whether the PMU supports a valid modifier.",
            .bad = R"([{"MetricName": "in_kernel", "MetricExpr": "cycles:SUP / cycles"}])",
            .good = R"([{"MetricName": "in_kernel", "MetricExpr": "cycles:k / cycles"}])",
        },
    .onMetric = nameFaultsOfKind<NameFault::Kind::UnknownModifier>,
};

}  // namespace pmetric::rules

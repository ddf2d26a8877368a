#include "lint/formula_faults.hpp"

namespace pmetric::rules {

extern const Rule unknownTerm{
    .info =
        {
            .name = "unknown-term",
            .severity = Severity::Error,
            .summary = "An event has a term that its PMU lacks.",
            .explanation =
                "A term must be one of perf's own, such as `config1`, or have a format file in the "
                "PMU's driver.",
            .cannotSee = "Terms of PMUs whose driver is not in our data, which are counted as not checked.",
            .bad = R"([{"MetricName": "busy", "MetricExpr": "cpu@event\\=0xa8\\,cmsk\\=1@"}])",
            .good = R"([{"MetricName": "busy", "MetricExpr": "cpu@event\\=0xa8\\,cmask\\=1@"}])",
        },
    .onMetric = nameFaultsOfKind<NameFault::Kind::UnknownTerm>,
};

}  // namespace pmetric::rules

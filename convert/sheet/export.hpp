#pragma once

#include "arch/selection.hpp"
#include "convert/sheet/sheet.hpp"

namespace pmetric {

/// Every key that perf reads of a metric, in the order of a sheet's columns.
constexpr std::string_view metricKeys =
    "MetricName MetricExpr ScaleUnit MetricThreshold MetricGroup BriefDescription PublicDescription Unit "
    "Compat "
    "MetricConstraint MetricgroupNoGroup DefaultMetricgroupName DefaultShowEvents AggregationMode";

/// A header, and a row for each chosen metric and each that one of them needs.
TextTable metricTable(const Cpu& cpu, const Selection& selection);

}  // namespace pmetric

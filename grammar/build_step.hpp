#pragma once

#include <optional>

#include "grammar/syntax.hpp"

namespace pmetric {

/// perf's build evaluates a MetricExpr as Python, simplifies it and prints it again (pmu-events/metric.py).
/// Returns the first thing in the tree that this step would reject, or would give another meaning.
std::optional<FormulaProblem> judgeBuildStep(const Syntax& syntax, const PerfVersion& perf);

/// Whether the build keeps `0 * name`, which it otherwise reduces to 0.
bool buildKeepsZeroTimes(std::string_view name);

}  // namespace pmetric

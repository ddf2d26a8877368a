#include "arch/scale_fit.hpp"

#include <fmt/format.h>

#include <cmath>

namespace pmetric {
namespace {

using Fault = ScaleVerdict::Fault;

/// A share estimated as a cost times a count has constants that are latencies, and 100 may be one.
bool isEstimate(const Metric& metric) {
  return contains(lower(metric.description()), "estimat");
}

ScaleVerdict judgePercent(const Metric& metric, const Dimension& dimension) {
  const double shown = std::pow(10.0, dimension.decade) * metric.scale.factor;
  if (shown >= 999 && !(isEstimate(metric) && dimension.decade == 2)) {
    return {true, Fault::Percent, Key::ScaleUnit,
            fmt::format("the formula multiplies by {:g} and the ScaleUnit by {:g}, so the percentage is {:g} "
                        "times too large",
                        std::pow(10.0, dimension.decade), metric.scale.factor, shown / 100),
            "keep one factor of 100: in the formula with '1%', or in the ScaleUnit as '100%'"};
  }
  if (shown < 2 && dimension.factor * metric.scale.factor < 2) {
    return {true, Fault::Percent, Key::ScaleUnit,
            "the unit is percent, but the formula and the ScaleUnit together do not multiply by 100",
            "keep one factor of 100: in the formula with '1%', or in the ScaleUnit as '100%'"};
  }
  return {true};
}

}  // namespace

ScaleVerdict judgeScale(const Cpu& cpu, const Metric& metric) {
  if (!metric.expr.sound() || metric.scale.factor <= 0) return {};
  const Dimension& dimension = cpu.dimensions[metric.expr.root()];
  if (dimension.constant || dimension.isZero() || dimension.mixedDegree || dimension.mixedDecade) return {};
  if (metric.scale.isPercent() && dimension.degree == 0 && dimension.time == 0)
    return judgePercent(metric, dimension);
  return {};
}

}  // namespace pmetric

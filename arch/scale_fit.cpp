#include "arch/scale_fit.hpp"

#include <fmt/format.h>

#include <cmath>

namespace pmetric {
namespace {

using Fault = ScaleVerdict::Fault;
using Kind = Unit::Kind;

constexpr std::string_view oneHundred =
    "keep one factor of 100: in the formula with '1%', or in the ScaleUnit as '100%'";

bool near(double value, double wanted, double tolerance) {
  return std::abs(value / wanted - 1) <= tolerance;
}

bool isPowerOf(double base, double value, double tolerance) {
  return near(value, std::pow(base, std::round(std::log(value) / std::log(base))), tolerance);
}

class Fit {
 public:
  Fit(const Metric& metric, const Dimension& dimension)
      : metric_(metric),
        dimension_(dimension),
        unit_(metric.scale.unit),
        round_(std::pow(10.0, dimension.decade) * metric.scale.factor),
        total_(dimension.factor * metric.scale.factor) {}

  ScaleVerdict judge() const {
    const bool isRatio = dimension_.degree == 0 && dimension_.time == 0;
    if (unit_.kind == Kind::Percent && isRatio) return percent();
    if (unit_.kind == Kind::PerThousand && isRatio) return power(1000, "per thousand");
    if (unit_.kind == Kind::PerItem && isRatio && round_ >= 999) return power(1, "per " + unit_.per);
    if (unit_.kind == Kind::Bytes && dimension_.time == (unit_.perSecond ? -1 : 0)) return bytes();
    const bool isRate = unit_.kind == Kind::Frequency || (unit_.perSecond && unit_.kind != Kind::Bytes);
    if ((isRate && dimension_.time == -1) || (unit_.kind == Kind::Time && dimension_.time == 1))
      return power(1 / unit_.size, clip(metric_.scale.label));
    return {};
  }

 private:
  ScaleVerdict percent() const {
    // A share that is estimated as a cost times a count has constants that are latencies, and 100 may be one.
    const bool mayBeCost = dimension_.decade == 2 && contains(lower(metric_.description()), "estimat");
    if (round_ >= 999 && !mayBeCost) {
      return {true, Fault::Percent,
              fmt::format("the formula multiplies by {:g} and the ScaleUnit by {:g}, so the percentage is "
                          "{:g} times too large",
                          std::pow(10.0, dimension_.decade), metric_.scale.factor, round_ / 100),
              std::string(oneHundred)};
    }
    if (round_ < 2 && total_ < 2) {
      return {true, Fault::Percent,
              "the unit is percent, but the formula and the ScaleUnit together do not multiply by 100",
              std::string(oneHundred)};
    }
    if (dimension_.decade == 0 && near(metric_.scale.factor, 10, 1e-9))
      return {true, Fault::Percent, "the unit is percent, but the factor is 10", std::string(oneHundred)};
    return {true};
  }

  /// Only where every constant that could make up the difference is a round one.
  ScaleVerdict power(double wanted, const std::string& unit) const {
    if (near(round_, wanted, 1e-6) || near(total_, wanted, 1e-6)) return {true};
    const double others = total_ / round_;
    if (!isPowerOf(10, round_, 1e-9) || others > 9 || others < 0.11) return {};
    return {true, Fault::Unit,
            fmt::format("the formula and the ScaleUnit together multiply by {:g}, but '{}' needs {:g}",
                        round_, unit, wanted),
            "correct the factor, or the unit"};
  }

  /// A count stands for a power of two of bytes, which shows the prefix that the factor was worked out for.
  ScaleVerdict bytes() const {
    const double perCount = total_ * unit_.size;
    if (perCount >= 0.12 && isPowerOf(2, perCount, 0.005)) return {true};
    const bool decimal = isPowerOf(1000, unit_.size, 1e-9);
    const double steps = std::round(std::log(unit_.size) / std::log(1000));
    if (steps > 0 && perCount >= 0.9 &&
        isPowerOf(2, total_ * std::pow(decimal ? 1024 : 1000, steps), 0.002)) {
      const char prefix = std::string_view("KMGT")[static_cast<size_t>(steps) - 1];
      // KB has long been written for 1024 bytes.
      return {true, decimal && steps == 1 ? Fault::Cosmetic : Fault::Unit,
              fmt::format("the factor gives {0}{1}B, but the unit says {0}{2}B", prefix, decimal ? "i" : "",
                          decimal ? "" : "i"),
              fmt::format("write '{}{}B'", prefix, decimal ? "i" : "")};
    }
    for (const double step : {1e-9, 1e-6, 1e-3, 1e3, 1e6, 1e9}) {
      const double plausible = perCount / step;
      if (!decimal || !isPowerOf(10, metric_.scale.factor, 1e-9) || plausible < 1 || plausible > 256 ||
          !isPowerOf(2, plausible, 1e-6))
        continue;
      return {true, Fault::Unit,
              fmt::format("with the unit '{}', each count stands for {:g} bytes", clip(metric_.scale.label),
                          perCount),
              fmt::format("if it stands for {:g}, correct the factor or the prefix", plausible)};
    }
    return {};
  }

  const Metric& metric_;
  const Dimension& dimension_;
  const Unit& unit_;
  /// The round constants of the formula, and all of them, each times the ScaleUnit's factor.
  double round_;
  double total_;
};

}  // namespace

ScaleVerdict judgeScale(const Cpu& cpu, const Metric& metric) {
  if (!metric.expr.sound() || !(metric.scale.factor > 0) || std::isinf(metric.scale.factor)) return {};
  const Dimension& dimension = cpu.dimensions[metric.expr.root()];
  if (dimension.constant || dimension.isZero() || dimension.mixedDegree || dimension.mixedDecade) return {};
  return Fit(metric, dimension).judge();
}

}  // namespace pmetric

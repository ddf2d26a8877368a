#pragma once

#include "arch/cpu.hpp"

namespace pmetric {

/// Whether the constants of a formula, times the factor of its ScaleUnit, fit the unit.
struct ScaleVerdict {
  enum class Fault : uint8_t { None, Percent, Unit };

  /// False where the unit says nothing about the factor, or the formula's factor cannot be read off.
  bool judged = false;
  Fault fault = Fault::None;
  /// The value to point at.
  Key key = Key::ScaleUnit;
  std::string message;
  std::string advice;
};

ScaleVerdict judgeScale(const Cpu& cpu, const Metric& metric);

}  // namespace pmetric

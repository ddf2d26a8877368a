#pragma once

#include "arch/cpu.hpp"

namespace pmetric {

/// Whether the constants of a formula, times the factor of its ScaleUnit, fit the unit.
struct ScaleVerdict {
  /// A cosmetic fault is a label that is loosely used, on a value that is right.
  enum class Fault : uint8_t { None, Cosmetic, Percent, Unit };

  /// False where the unit says nothing about the factor, or the formula's factor cannot be read off.
  bool judged = false;
  Fault fault = Fault::None;

  std::string message;
  std::string advice;

  bool isWrong() const { return fault > Fault::Cosmetic; }
};

ScaleVerdict judgeScale(const Cpu& cpu, const Metric& metric);

}  // namespace pmetric

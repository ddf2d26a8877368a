#pragma once

#include <span>

#include "grammar/finding.hpp"

namespace pmetric {

/// In the order of `liveRules`.
enum class LiveRule : uint8_t {
  ImpossibleValue,
  ImpossibleSum,
  BrokenRelation,
  PrintedDiffers,
  MissingOnMachine,
  NeverRan,
  StaysZero,
  UnreadableCount
};

std::span<const RuleInfo> liveRules();

}  // namespace pmetric

#pragma once

#include "arch/cpu.hpp"

namespace pmetric {

/// The level of a metric in a top-down tree, from a group such as TopdownL2 or PipelineL1; 0 if it has none.
int topdownLevel(const Metric& metric);

/// For a percentage or a fraction, its value before ScaleUnit at 100%.
std::optional<double> wholeOf(const Cpu& cpu, const Metric& metric);

/// What a longer run must do to a metric's value, going by its unit, or else by its name.
struct Growth {
  /// 0 if it must not move, 1 if it must move in step, and nothing if either will do.
  std::optional<int> degree;
  /// "a percentage", "a rate", "a total" or the like.
  std::string_view kind = "a ratio or a total";
};
Growth growthOf(const Metric& metric);

/// A value as perf would print it: after ScaleUnit, with the unit.
std::string shownValue(const Metric& metric, double value);

/// The first sentence of a description, without what it has in brackets.
std::string openingOf(const Metric& metric);

/// The words of a name or a sentence in lower case, each between spaces. `l2_rqsts.Miss` gives " l2 rqsts
/// miss ".
std::string wordsOf(std::string_view text);
/// Whether such words have any of some space-separated ones.
bool hasAnyWord(std::string_view words, std::string_view wanted);

}  // namespace pmetric

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "grammar/evaluate.hpp"

namespace pmetric {

struct Requests {
  /// For each symbol, whether it stands in a part of the formula that is not folded away.
  std::vector<bool> needed;
  /// For each node, the constant that perf folds it to, or NaN.
  std::vector<double> constants;
  std::optional<EvaluationFailure> failure;
};

/// perf's id pass, which picks the events to open. `inputs` has a value for each literal, has_event and
/// strcmp_cpuid_str; NaN says that it is not known, and then both arms count.
Requests requestedSymbols(const Expression& expression, std::span<const double> inputs,
                          const PerfVersion& perf);

}  // namespace pmetric

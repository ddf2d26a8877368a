#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "grammar/expression.hpp"
#include "grammar/perf_version.hpp"

namespace pmetric {

/// One operator by the rules of util/expr.y. Gives NaN where `abandons` has a reason.
double apply(Op op, double a, double b, double c, const PerfVersion& perf);
/// '&', '^' or '|' on values truncated to integers.
double bitwise(Op op, double a, double b);
/// Why perf gives up the whole formula on dividing by `divisor`, even in an arm not taken; or nothing.
std::string_view abandons(Op op, double divisor, const PerfVersion& perf);

struct EvaluationFailure {
  NodeId node = 0;
  std::string_view reason;
};

/// Works out every node into `values`. `inputs` has a value for each symbol, NaN for a missing one.
std::optional<EvaluationFailure> evaluate(const Expression& expression, std::span<const double> inputs,
                                          const PerfVersion& perf, std::vector<double>& values);

}  // namespace pmetric

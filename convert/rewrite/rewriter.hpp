#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "arch/cpu.hpp"

namespace pmetric {

/// perf's build runs out of stack a little below this, and our rewriters recurse no deeper.
constexpr double deepestRewrite = 500;

/// What a rewriter is asked to do on one CPU.
struct RewriteRequest {
  const Cpu& cpu;
  /// For each metric: whether it may be rewritten, and whether an earlier proposal for it was not proved.
  enum class Licence : uint8_t { None, Cautious, Full };
  std::vector<Licence> licences;
  /// `--expr-events`: only a metric with at least this many event references is referred to by name.
  std::optional<size_t> namedFrom;
};

/// A new value for one key of a metric, which is not yet proved to keep its meaning.
struct Proposal {
  MetricId metric = noIndex;
  Key key = Key::MetricExpr;
  std::string text;
};

using Rewriter = std::function<std::vector<Proposal>(const RewriteRequest&)>;

/// Writes out inner metrics. Refuses, before building anything, a result past the limits.
std::vector<Proposal> expand(const RewriteRequest& request);
/// Puts the names of other metrics in place of their formulas.
std::vector<Proposal> collapse(const RewriteRequest& request);
/// Moves the factor 100 of percentages into the ScaleUnit, or else into the formula.
std::vector<Proposal> movePercent(const RewriteRequest& request, bool toScaleUnit);

}  // namespace pmetric

#pragma once

#include <fmt/format.h>

#include "verify/symbolic/workbench.hpp"

namespace pmetric {

/// Something that is decided for every metric. One file of properties/ each.
struct Property {
  /// As results name it.
  std::string_view name;
  /// The rule of the finding that a refutation gives; null if it gives none.
  const RuleInfo* rule = nullptr;
  /// Nothing where the property does not apply. The metric is sound, and `value` is its node in the prover.
  std::optional<Result> (*decide)(Workbench& bench, const Metric& metric, NodeId value) = nullptr;
};

/// In the order in which they explain a fault: only the first that a metric breaks gives a finding.
std::span<const Property* const> properties();

/// A refutation of a claim that is about no particular counts, with any at which the metric has a value.
Result refutedAnywhere(Workbench& bench, const Metric& metric, NodeId value, std::string detail);

/// A derivation's relations as assumptions, less those that the others imply.
/// Returns the statement that they all hold, each with room to spare.
NodeId assumeRelations(Workbench& bench, const Derivation& derivation, const Setting& setting,
                       Result& result);

/// Keeps one of each assumption, and drops its setting where every one of `cases` needs it.
void mergeAssumptions(Result& result, size_t cases);

}  // namespace pmetric

#pragma once

#include <optional>

#include "verify/symbolic/solver/query.hpp"

namespace pmetric {

/// Looks for whole numbers at which a query holds, by a seeded walk towards it of at most `steps` steps.
/// What it finds is certain; not finding anything says nothing.
/// The walk begins at `start`, apart from the inputs that are 0 there.
std::optional<std::vector<double>> searchFor(const Query& query, size_t steps, std::span<const double> start);

/// Makes inputs at which a query holds as small as it readily can.
std::vector<double> shrink(const Query& query, std::vector<double> inputs);

}  // namespace pmetric

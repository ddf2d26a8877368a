#pragma once

#include <cstdint>
#include <vector>

namespace pmetric {

/// For each vertex, the vertices that it points to.
using Edges = std::vector<std::vector<uint32_t>>;

/// The strongly connected components, each sorted, with every component after those that it points to.
std::vector<std::vector<uint32_t>> stronglyConnected(const Edges& edges);

/// The shortest way from a component's first vertex back to it, that vertex not repeated; empty if there is
/// none.
std::vector<uint32_t> shortestCycle(const Edges& edges, const std::vector<uint32_t>& component);

}  // namespace pmetric

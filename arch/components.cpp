#include "arch/components.hpp"

#include <algorithm>
#include <map>

namespace pmetric {

// Tarjan's algorithm on a stack of our own, so that no chain is too long.
std::vector<std::vector<uint32_t>> stronglyConnected(const Edges& edges) {
  constexpr uint32_t unvisited = 0;
  constexpr uint32_t finished = UINT32_MAX;
  struct Frame {
    uint32_t vertex;
    uint32_t order;
    size_t nextEdge = 0;
  };
  std::vector<uint32_t> lowest(edges.size(), unvisited);
  std::vector<uint32_t> open;
  std::vector<Frame> frames;
  std::vector<std::vector<uint32_t>> components;
  const auto enter = [&](uint32_t vertex) {
    open.push_back(vertex);
    lowest[vertex] = open.size();
    frames.push_back({vertex, lowest[vertex]});
  };
  for (uint32_t start = 0; start < edges.size(); ++start) {
    if (lowest[start] == unvisited) enter(start);
    while (!frames.empty()) {
      Frame& frame = frames.back();
      if (frame.nextEdge < edges[frame.vertex].size()) {
        const uint32_t target = edges[frame.vertex][frame.nextEdge];
        if (lowest[target] == unvisited) {
          enter(target);
          continue;
        }
        lowest[frame.vertex] = std::min(lowest[frame.vertex], lowest[target]);
        ++frame.nextEdge;
        continue;
      }
      if (lowest[frame.vertex] == frame.order) {
        std::vector<uint32_t>& component =
            components.emplace_back(open.begin() + frame.order - 1, open.end());
        open.resize(frame.order - 1);
        for (const uint32_t member : component) lowest[member] = finished;
        std::ranges::sort(component);
      }
      frames.pop_back();
    }
  }
  return components;
}

std::vector<uint32_t> shortestCycle(const Edges& edges, const std::vector<uint32_t>& component) {
  const uint32_t start = component.front();
  std::map<uint32_t, uint32_t> reachedFrom;
  std::vector<uint32_t> queue{start};
  for (size_t next = 0; next < queue.size() && !reachedFrom.contains(start); ++next) {
    for (const uint32_t target : edges[queue[next]]) {
      if (std::ranges::binary_search(component, target) && reachedFrom.emplace(target, queue[next]).second)
        queue.push_back(target);
    }
  }
  if (!reachedFrom.contains(start)) return {};
  std::vector<uint32_t> cycle{reachedFrom[start]};
  while (cycle.back() != start) cycle.push_back(reachedFrom[cycle.back()]);
  std::ranges::reverse(cycle);
  return cycle;
}

}  // namespace pmetric

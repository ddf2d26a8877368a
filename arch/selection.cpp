#include "arch/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/finding.hpp"
#include "grammar/nearest.hpp"

namespace pmetric {
namespace {

bool picksByName(std::string_view name, const Metric& metric) {
  return equalIgnoringCase(name, metric.name) || metric.inGroup(name) || name == "all" ||
         (metric.groups.empty() && equalIgnoringCase(name, "No_group"));
}

}  // namespace

bool Selection::picks(const Metric& metric) const {
  return isAll() ||
         std::ranges::any_of(names_, [&](const std::string& name) { return picksByName(name, metric); });
}

std::vector<bool> Selection::withInner(const Cpu& cpu) const {
  std::vector<bool> taken(cpu.metrics.size());
  std::vector<MetricId> pending;
  for (MetricId id = 0; id < taken.size(); ++id) {
    if (picks(cpu.metrics[id])) pending.push_back(id);
  }
  while (!pending.empty()) {
    const MetricId id = pending.back();
    pending.pop_back();
    if (taken[id]) continue;
    taken[id] = true;
    for (const Formula* formula : {&cpu.metrics[id].expr, &cpu.metrics[id].threshold}) {
      for (const Binding& binding : formula->bindings) {
        if (binding.metric != noIndex) pending.push_back(binding.metric);
      }
    }
  }
  return taken;
}

void Selection::requireMatches(const std::vector<const Tree*>& trees) const {
  for (const std::string& name : names_) {
    const auto has = [&](const Cpu& cpu) {
      return cpu.chosen && std::ranges::any_of(
                               cpu.metrics, [&](const Metric& metric) { return picksByName(name, metric); });
    };
    if (std::ranges::any_of(trees, [&](const Tree* tree) { return std::ranges::any_of(tree->cpus, has); }))
      continue;
    Nearest nearest(name);
    for (const Cpu& cpu : trees.back()->cpus) {
      for (const Metric& metric : cpu.metrics) {
        nearest.offer(metric.name);
        for (const std::string_view group : metric.groups) nearest.offer(group);
      }
    }
    throw Refusal(fmt::format("there is no metric or group '{}' here; {}", name,
                              nearest.advice("-M takes names of metrics and groups")));
  }
}

}  // namespace pmetric

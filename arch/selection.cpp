#include "arch/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/finding.hpp"
#include "grammar/nearest.hpp"

namespace pmetric {
namespace {

constexpr size_t mostOperations = 2'000'000;

/// What `-M` may call a metric, in lower case.
std::vector<std::string> callNamesOf(const Metric& metric) {
  std::vector<std::string> names{"all", lower(metric.name)};
  for (const std::string_view group : metric.groups) names.push_back(lower(group));
  if (metric.groups.empty()) names.emplace_back("no_group");
  return names;
}

}  // namespace

Selection::Selection(const std::vector<std::string>& names) {
  for (const std::string& name : names) names_.emplace(lower(name), name);
}

bool Selection::picks(const Metric& metric) const {
  return isAll() || std::ranges::any_of(callNamesOf(metric),
                                        [&](const std::string& name) { return names_.contains(name); });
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

std::optional<std::string> Selection::unmatched(const std::vector<const Tree*>& trees) const {
  std::map<std::string, std::string> left = names_;
  for (const Tree* tree : trees) {
    for (const Cpu& cpu : tree->cpus) {
      for (size_t at = 0; cpu.chosen && at < cpu.metrics.size() && !left.empty(); ++at) {
        for (const std::string& name : callNamesOf(cpu.metrics[at])) left.erase(name);
      }
    }
  }
  return left.empty() ? std::nullopt : std::optional(left.begin()->second);
}

void Selection::requireMatches(const std::vector<const Tree*>& trees) const {
  const auto name = unmatched(trees);
  if (!name) return;
  Nearest nearest(*name);
  for (const Cpu& cpu : trees.back()->cpus) {
    for (const Metric& metric : cpu.metrics) {
      nearest.offer(metric.name);
      for (const std::string_view group : metric.groups) nearest.offer(group);
    }
  }
  throw Refusal(fmt::format("there is no metric or group '{}' here; {}", *name,
                            nearest.advice("-M takes names of metrics and groups")));
}

void Selection::requireModest(const Cpu& cpu) const {
  size_t operations = 0;
  for (const Metric& metric : cpu.metrics) {
    if (metric.expr.sound() && picks(metric)) operations += cpu.graph.reachable(metric.expr.root()).size();
    if (operations > mostOperations) {
      throw Refusal(fmt::format("with their inner metrics, the metrics of {} have more than {} operations; "
                                "take fewer at a time, with -M",
                                cpu.name, mostOperations));
    }
  }
}

}  // namespace pmetric

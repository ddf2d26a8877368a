#include "cli/show/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/encoding.hpp"
#include "arch/pmu_name.hpp"

namespace pmetric {
namespace {

constexpr size_t mostLines = 1'000'000;

std::vector<Explanation::Event> eventsOf(const Cpu& cpu, const Explanation& explanation) {
  std::set<NodeId> leaves;
  const auto add = [&](const Metric& metric) {
    for (const Binding& binding : metric.expr.bindings) {
      if (binding.leaf != noNode && binding.needed && cpu.graph[binding.leaf].op == Op::Name)
        leaves.insert(binding.leaf);
    }
  };
  add(*explanation.metric);
  for (const Explanation::Inner& inner : explanation.inner) add(*inner.metric);
  std::vector<Explanation::Event> events;
  for (const NodeId leaf : leaves) {
    const Counter& counter = cpu.counterAt(leaf);
    const auto encoding = encodingOf(counter, cpu);
    events.push_back({cpu.graph.symbols[cpu.graph[leaf].symbol].name,
                      counter.pmu == defaultCore ? "core" : counter.pmu,
                      counter.fault ? counter.fault->message
                      : encoding    ? encoding->text()
                                    : "",
                      counter.event != nullptr ? counter.event->text(Key::BriefDescription) : ""});
  }
  std::ranges::sort(events, {}, &Explanation::Event::name);
  return events;
}

}  // namespace

std::vector<MetricId> metricsNamedBy(const Formula& formula) {
  std::vector<MetricId> ids;
  for (const Binding& binding : formula.bindings) {
    if (binding.metric != noIndex) ids.push_back(binding.metric);
  }
  return ids;
}

std::vector<Explanation::Inner> innerTree(const Cpu& cpu, const Formula& formula) {
  std::vector<Explanation::Inner> tree;
  std::set<const Metric*> seen;
  std::vector<Explanation::Inner> pending;
  const auto open = [&](const Formula& outer, size_t depth) {
    const std::vector<MetricId> ids = metricsNamedBy(outer);
    for (size_t at = ids.size(); at-- > 0;) pending.push_back({&cpu.metrics[ids[at]], depth});
  };
  for (open(formula, 0); !pending.empty();) {
    Explanation::Inner& inner = tree.emplace_back(pending.back());
    pending.pop_back();
    inner.repeated = !seen.insert(inner.metric).second;
    if (!inner.repeated) open(inner.metric->expr, inner.depth + 1);
  }
  return tree;
}

std::vector<Explanation> explain(const Tree& tree, const Selection& selection,
                                 const std::vector<Result>& results) {
  std::multimap<std::pair<std::string_view, std::string_view>, const Result*> resultsOf;
  for (const Result& result : results)
    resultsOf.emplace(std::pair<std::string_view, std::string_view>(result.cpu, result.metric), &result);
  std::vector<Explanation> all;
  size_t lines = 0;
  for (const Cpu& cpu : tree.cpus) {
    std::vector<std::vector<std::string_view>> users(cpu.metrics.size());
    for (const Metric& metric : cpu.metrics) {
      for (const MetricId inner : metricsNamedBy(metric.expr)) users[inner].push_back(metric.name);
    }
    for (MetricId id = 0; id < cpu.metrics.size(); ++id) {
      const Metric& metric = cpu.metrics[id];
      if (!selection.picks(metric)) continue;
      Explanation& one = all.emplace_back(Explanation{.cpu = &cpu, .metric = &metric, .usedBy = users[id]});
      if (!selection.isAll()) one.inner = innerTree(cpu, metric.expr);
      if (!selection.isAll()) one.events = eventsOf(cpu, one);
      lines += one.inner.size() + one.events.size();
      if (lines > mostLines)
        throw Refusal(fmt::format("these metrics have more than {} parts; show fewer at a time", mostLines));
      for (auto [at, end] = resultsOf.equal_range({cpu.name, metric.name}); at != end; ++at) {
        if (at->second->pmu.empty() || at->second->pmu == metric.pmu) one.results.push_back(at->second);
      }
    }
  }
  return all;
}

}  // namespace pmetric

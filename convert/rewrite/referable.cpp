#include "convert/rewrite/referable.hpp"

#include <algorithm>

#include "grammar/print.hpp"

namespace pmetric {
namespace {

/// Whether the metric's name, in a formula of the same Unit, certainly leads perf to it.
bool canBeNamed(const Cpu& cpu, const Metric& metric) {
  // perf only fills in a '?' that stands in the outermost formula.
  if (metric.system || !metric.text(Key::Compat).empty() || contains(metric.expr.syntax->text, "?"))
    return false;
  for (MetricId id = cpu.metricIndex.at(metric.name); id != noIndex; id = cpu.metrics[id].nextOfName) {
    const Metric& other = cpu.metrics[id];
    if (&other != &metric && (other.pmu == metric.pmu || !cpu.perf->scopesMetricsByUnit)) return false;
  }
  const Syntax name = parse(escapeName(metric.name), Dialect::MetricExpr, *cpu.perf);
  return !name.error && name.repairs.empty() && name.nodes.size() == 1 && name[0].op == Op::Name &&
         name.symbols[0].name == metric.name;
}

}  // namespace

ReferableMetrics::ReferableMetrics(const RewriteRequest& request)
    : signatures_(signaturesOf(request.cpu)), extents_(extentsOf(request.cpu)) {
  std::vector<const Metric*> metrics;
  for (const Metric& metric : request.cpu.metrics) {
    if (!metric.expr.sound()) continue;
    const Extent& extent = extents_[metric.expr.root()];
    // A lone event already has a name, and a constant has to stay one for perf to drop an arm.
    const bool worthAName =
        request.namedFrom ? extent.events >= static_cast<double>(*request.namedFrom) : extent.nodes > 1;
    if (worthAName && extent.events > 0 && canBeNamed(request.cpu, metric)) metrics.push_back(&metric);
  }
  std::ranges::sort(metrics, {}, [&](const Metric* metric) { return orderOf(*metric); });
  for (const Metric* metric : metrics) {
    const Signature& signature = signatures_[metric->expr.root()];
    byNeeds_[signature.needs].emplace(signature.value(), metric);
  }
}

const Metric* ReferableMetrics::find(const Signature& signature, const Metric& user) const {
  const auto alike = byNeeds_.find(signature.needs);
  if (alike == byNeeds_.end()) return nullptr;
  for (auto [at, end] = alike->second.equal_range(signature.value()); at != end; ++at) {
    if (at->second->pmu == user.pmu && orderOf(*at->second) < orderOf(user)) return at->second;
  }
  return nullptr;
}

std::vector<const Metric*> ReferableMetrics::within(const Signature& signature) const {
  std::vector<const Metric*> found;
  for (const auto& [needs, metrics] : byNeeds_) {
    if ((needs & ~signature.needs).any()) continue;
    for (const auto& entry : metrics) found.push_back(entry.second);
  }
  std::ranges::sort(found, {}, [&](const Metric* metric) { return orderOf(*metric); });
  return found;
}

}  // namespace pmetric

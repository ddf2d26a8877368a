#include "verify/live/judging/wiring.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "arch/counter_limits.hpp"
#include "arch/pmu_name.hpp"

namespace pmetric {
namespace {

constexpr size_t mostCopiesTried = 1'000'000;

}  // namespace

Wiring Wirer::prepare(NodeId root, const std::string& scope, unsigned parameter) const {
  MachineFacts machine = machine_;
  machine.hasEvent = [&](NodeId leaf) {
    const std::vector<uint32_t> rows = index.copiesOf(leaf, scope, parameter);
    // We try every event that the files have, where perf would not have asked for a missing one.
    return !rows.empty() &&
           (block_.rows[rows[0]].group == 0 || block_.rows[rows[0]].state != CountRow::State::NotSupported);
  };
  Wiring wiring{.scope = scope};
  const Calculation& calculation = wiring.calculation.emplace(cpu_, root, machine);
  for (const Calculation::Input& input : calculation.inputs()) {
    const Symbol& symbol = cpu_.graph.symbols[cpu_.graph[input.leaf].symbol];
    const Wiring::Source& source =
        wiring.sources.emplace_back(Wiring::Source{{}, index.copiesOf(input.leaf, scope, parameter)});
    const bool hasTime = symbol.name == "duration_time" && !std::isnan(block_.seconds);
    if (!source.others.empty() || hasTime || wiring.lacksCount) continue;
    wiring.obstacle = "the recording has no count of " + symbol.name;
    wiring.lacksCount = true;
  }
  if (!calculation.unanswered().empty()) {
    const std::string& name = calculation.unanswered().front();
    wiring.lacksCount = false;
    wiring.obstacle =
        fmt::format("{} is not known; give {}", name,
                    name.starts_with('#') ? fmt::format("--set '{}=VALUE'", name) : "--cpuid ID");
  }
  return wiring;
}

void Wirer::connect(Wiring& wiring, uint32_t anchor, bool sumsInstances) const {
  for (size_t at = 0; at < wiring.sources.size(); ++at) {
    Wiring::Source& source = wiring.sources[at];
    std::map<std::string_view, uint32_t> byPmu;
    // The first copy at or below the anchor, and failing that the nearest above.
    for (const uint32_t row : source.others) {
      const auto [chosen, isFirst] = byPmu.emplace(index.pmuOf(row), row);
      if (!isFirst && chosen->second < anchor) chosen->second = row;
    }
    source.rows.clear();
    for (const auto& [pmu, row] : byPmu) source.rows.push_back(row);
    const auto own = sumsInstances ? byPmu.end() : byPmu.find(index.pmuOf(anchor));
    if (own != byPmu.end()) source.rows = {own->second};
    // A row with no PMU is the sum already.
    if (own == byPmu.end() && byPmu.contains("")) source.rows = {byPmu[""]};
    const Calculation::Input& input = wiring.calculation->inputs()[at];
    if (!input.isSourceCount || source.rows.empty()) continue;
    const std::string label = cpu_.graph.symbols[cpu_.graph[input.leaf].symbol].label();
    const uint32_t merged = block_.rows[source.rows[0]].instances;
    const bool isUnmerged = byPmu.size() > 1;
    source.fixed = machine_.value(label, merged > 0   ? static_cast<double>(merged)
                                         : isUnmerged ? static_cast<double>(source.rows.size())
                                                      : NAN);
    if (std::isnan(source.fixed) && wiring.obstacle.empty())
      wiring.obstacle = fmt::format("{0} is not known; give --set '{0}=VALUE'", label);
  }
}

Wiring Wirer::wire(NodeId root, const std::string& scope, unsigned parameter) const {
  Wiring wiring = prepare(root, scope, parameter);
  std::tuple<size_t, size_t, uint32_t> best{SIZE_MAX, 0, 0};
  uint32_t bestAnchor = 0;
  std::set<uint32_t> anchors;
  for (const Wiring::Source& source : wiring.sources)
    anchors.insert(source.others.begin(), source.others.end());
  // Each try costs a pass over all the copies, so a vast formula gets only a few.
  const size_t tries = mostCopiesTried / (anchors.size() + 1) + 1;
  for (const uint32_t anchor : anchors | std::views::take(tries)) {
    connect(wiring, anchor, true);
    std::set<uint32_t> passes;
    std::set<uint32_t> groups;
    uint32_t spread = 0;
    for (const Wiring::Source& source : wiring.sources) {
      if (source.rows.empty()) continue;
      passes.insert(block_.rows[source.rows[0]].pass);
      groups.insert(block_.rows[source.rows[0]].group);
      spread += std::max(source.rows[0], anchor) - std::min(source.rows[0], anchor);
    }
    if (const std::tuple cost(passes.size(), groups.size(), spread); cost < best)
      std::tie(best, bestAnchor) = std::pair(cost, anchor);
  }
  connect(wiring, bestAnchor, true);
  return wiring;
}

std::optional<Wiring> Wirer::wirePrinted(uint32_t row) const {
  std::string_view name = block_.rows[row].metric;
  uint32_t anchor = row;
  while (anchor > 0 && block_.rows[anchor].event.empty()) --anchor;
  // A formula with '?' is printed once for each value, which is added to its name.
  const auto parameter =
      cpu_.metricIndex.contains(name) ? std::nullopt : parseInteger(name.substr(name.rfind('_') + 1));
  if (parameter) name = name.substr(0, name.rfind('_'));
  const auto first = cpu_.metricIndex.find(name);
  const Metric* metric = nullptr;
  for (MetricId id = first == cpu_.metricIndex.end() ? noIndex : first->second; id != noIndex;
       id = cpu_.metrics[id].nextOfName) {
    const std::string_view pmu = cpu_.metrics[id].pmu;
    const bool isOtherCore =
        isHybridCore(pmu) && isHybridCore(index.pmuOf(anchor)) && pmu != index.pmuOf(anchor);
    if (!isOtherCore && (metric == nullptr || pmu == "cpu_core")) metric = &cpu_.metrics[id];
  }

  if (metric == nullptr || (parameter && !contains(metric->text(Key::MetricExpr), "?"))) return std::nullopt;
  Wiring wiring{.scope = block_.rows[row].scope, .obstacle = "it has an error that 'pmetric lint' shows"};
  if (metric->expr.sound()) wiring = prepare(metric->expr.root(), wiring.scope, parameter.value_or(0));
  connect(wiring, anchor, false);
  for (Wiring::Source& source : wiring.sources) {
    std::erase_if(source.others, [&](uint32_t other) {
      return source.rows.size() != 1 || other == source.rows[0] ||
             index.pmuOf(other) != index.pmuOf(source.rows[0]);
    });
  }
  std::tie(wiring.metric, wiring.name, wiring.printedAt) = std::tuple(metric, block_.rows[row].metric, row);
  return wiring;
}

void Wirer::wireUnprinted(const Metric& metric, bool isAsked, std::vector<Wiring>& all) const {
  if (!metric.expr.sound()) {
    if (isAsked)
      all.push_back({.metric = &metric,
                     .name = std::string(metric.name),
                     .obstacle = "it has an error that 'pmetric lint' shows"});
    return;
  }
  const bool hasParameter = contains(metric.text(Key::MetricExpr), "?");
  for (const std::string& scope : index.scopes()) {
    for (unsigned parameter = 0; parameter == 0 || (hasParameter && parameter < block_.rows.size());
         ++parameter) {
      Wiring wiring = wire(metric.expr.root(), scope, parameter);
      const auto hasRow = [](const Wiring::Source& source) { return !source.rows.empty(); };
      const auto isCounted = [&](const Calculation::Input& input) {
        return cpu_.counterAt(input.leaf).origin != Counter::Origin::Tool;
      };
      // Where only a literal is missing, the user is asked for it.
      const bool isPresent = std::ranges::any_of(wiring.calculation->inputs(), isCounted) &&
                             (wiring.obstacle.empty() ||
                              (!wiring.lacksCount && std::ranges::count_if(wiring.sources, hasRow) * 2 >
                                                         std::ssize(wiring.sources)));
      if (!isPresent && (!isAsked || parameter > 0)) break;
      for (Wiring::Source& source : wiring.sources) source.others.clear();
      wiring.metric = &metric;
      wiring.name = hasParameter ? fmt::format("{}_{}", metric.name, parameter) : std::string(metric.name);
      all.push_back(std::move(wiring));
    }
  }
}

std::vector<Wiring> Wirer::wireMetrics(const Selection& selection,
                                       std::set<std::string>& unknownNames) const {
  std::vector<Wiring> all;
  std::set<const Metric*> printed;
  for (uint32_t row = 0; row < block_.rows.size(); ++row) {
    const std::string& name = block_.rows[row].metric;
    std::optional<Wiring> wiring = name.empty() ? std::nullopt : wirePrinted(row);
    if (!wiring && contains(name, "_") && unknownNames.size() < 100) unknownNames.insert(name);
    if (!wiring || !selection.picks(*wiring->metric)) continue;
    printed.insert(wiring->metric);
    all.push_back(std::move(*wiring));
  }
  if (selection.isAll() && !all.empty()) return all;
  // Our own counts were made for all that is chosen, so each metric is owed an outcome.
  const bool isAsked = !selection.isAll() || block_.rows[0].group > 0;
  for (const Metric& metric : cpu_.metrics) {
    if (selection.picks(metric) && !printed.contains(&metric)) wireUnprinted(metric, isAsked, all);
  }
  return all;
}

}  // namespace pmetric

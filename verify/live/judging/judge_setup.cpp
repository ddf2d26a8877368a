#include <algorithm>

#include "arch/quantity.hpp"
#include "arch/topdown.hpp"
#include "verify/live/judging/judge.hpp"

namespace pmetric {
namespace {

/// An estimate charges each event a cost, or is described as one, and such shares overlap.
bool isEstimate(const Cpu& cpu, const Metric& metric, const Calculation& calculation, double whole) {
  const auto isLatency = [&](const Calculation::Input& input) {
    return cpu.counterAt(input.leaf).isLatency();
  };
  const std::string words = wordsOf(metric.description()) + wordsOf(metric.text(Key::PublicDescription));
  return hasAnyWord(
             words,
             "estimate estimates estimated estimation roughly approximate approximates overcount overlap") ||
         std::ranges::any_of(calculation.inputs(), isLatency) ||
         (topdownLevel(metric) > 2 && cpu.dimensions[metric.expr.root()].factor > whole) ||
         (hasAnyWord(wordsOf(metric.name), "cpi") && !metric.scale.isPercent());
}

double floorOf(const Counter& counter, bool builtInWorkload) {
  static const Toml data = Toml::parse("verify/live/data/workloads.toml",
#include "workloads.inc"
  );
  double floor = 0;
  for (const Toml& row : data["event"].items()) {
    if (counter.terms.empty() && counter.modifiers.empty() && (builtInWorkload || row["always"].boolean()) &&
        listed(row["names"].text(), lower(counter.eventName)))
      floor = std::max(floor, static_cast<double>(row["least"].integer()));
  }
  return floor;
}

}  // namespace

void Judge::rewire(const Block& block) {
  shape_.clear();
  for (const CountRow& row : block.rows) shape_.push_back({row.scope, row.event, row.metric});
  shapeHasTime_ = !std::isnan(block.seconds);
  const Wirer wirer(cpu_, block, options_.machine);
  std::vector<Wiring> wirings = wirer.wireMetrics(options_.selection, unknownNames);
  std::vector<const Metric*> fresh;
  for (const Wiring& wiring : wirings) {
    const auto isCounted = [&](const Wiring::Source& source) {
      return source.rows.empty() || block.rows[source.rows[0]].state < CountRow::State::NotSupported;
    };
    if (wiring.obstacle.empty() && std::ranges::all_of(wiring.sources, isCounted) &&
        asked_.insert(wiring.metric).second)
      fresh.push_back(wiring.metric);
  }
  if (options_.relationsOf && !fresh.empty()) relations_.merge(options_.relationsOf(fresh));
  subjects_.clear();
  for (Wiring& wiring : wirings) {
    addSubject(std::move(wiring));
    Subject& subject = subjects_.back();
    for (auto [at, end] = relations_.equal_range(subject.wiring.metric);
         at != end && subject.wiring.obstacle.empty(); ++at) {
      Check check{at->second, wirer.wire(at->second.root, subject.wiring.scope)};
      // It is about the very counts that the metric had.
      const auto& inputs = subject.wiring.calculation->inputs();
      for (size_t own = 0; own < check.wiring.sources.size(); ++own) {
        const auto same = std::ranges::find(inputs, check.wiring.calculation->inputs()[own].leaf,
                                            &Calculation::Input::leaf);
        if (same != inputs.end()) check.wiring.sources[own] = subject.wiring.sources[same - inputs.begin()];
      }
      if (check.wiring.obstacle.empty()) subject.checks.push_back(std::move(check));
    }
  }
  claims_.clear();
  for (const CountRelation& claim : options_.claims) {
    for (const std::string& scope : wirer.index.scopes()) {
      Check check{claim, wirer.wire(claim.root, scope)};
      for (const NodeId assumption : claim.assumptions)
        check.assumptions.push_back(wirer.wire(assumption, scope));
      if (check.wiring.obstacle.empty() &&
          std::ranges::all_of(check.assumptions, &std::string::empty, &Wiring::obstacle))
        claims_.push_back(std::move(check));
    }
  }
  addSums();
  index_.emplace(wirer.index);
}

void Judge::addSubject(Wiring wiring) {
  const Metric& metric = *wiring.metric;
  Tally*& tally = talliesByName_[{&metric, wiring.name}];
  if (tally == nullptr) tally = &tallies.emplace_back(Tally{&metric, wiring.name});
  Subject& subject = subjects_.emplace_back(Subject{std::move(wiring), tally, wholeOf(cpu_, metric)});
  if (!subject.wiring.calculation) return;
  subject.isEstimate = subject.whole && isEstimate(cpu_, metric, *subject.wiring.calculation, *subject.whole);
  for (const Calculation::Input& input : subject.wiring.calculation->inputs()) {
    // One CPU, or one kind of core, may have had nothing to do.
    const Counter& counter = cpu_.counterAt(input.leaf);
    subject.floors.push_back(subject.wiring.scope.empty() && !cpu_.hybrid && !input.isSourceCount
                                 ? floorOf(counter, options_.builtInWorkload)
                                 : 0);
  }
}

void Judge::addSums() {
  sums_.clear();
  const TopdownTree topdown(cpu_);
  std::map<std::pair<const Metric*, std::string_view>, size_t> positions;
  for (size_t at = 0; at < subjects_.size(); ++at)
    positions.emplace(
        std::pair<const Metric*, std::string_view>(subjects_[at].wiring.metric, subjects_[at].wiring.scope),
        at);
  for (const auto& [key, at] : positions) {
    if (topdownLevel(*key.first) != 1) continue;
    for (const auto& [members, parent] : {std::pair(topdown.levelLedBy(*key.first), SIZE_MAX),
                                          std::pair(topdown.childrenOf(*key.first), at)}) {
      Sum sum{{}, parent};
      for (const Metric* member : members) {
        if (const auto found = positions.find({member, key.second}); found != positions.end())
          sum.members.push_back(found->second);
      }
      if (!members.empty() && sum.members.size() == members.size()) sums_.push_back(std::move(sum));
    }
  }
}

}  // namespace pmetric

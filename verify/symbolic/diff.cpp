#include "verify/symbolic/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "arch/encoding.hpp"
#include "arch/parallel.hpp"
#include "verify/symbolic/solver/solver.hpp"

namespace pmetric {
namespace {

using Kind = MetricChange::Kind;

constexpr size_t mostRenameCandidates = 8;
constexpr size_t mostCauses = 16;

/// The values of one map that the other has no key for, joined.
template <typename Key>
std::string onlyIn(const std::map<Key, std::string>& own, const std::map<Key, std::string>& other) {
  std::vector<std::string_view> names;
  for (const auto& [key, name] : own) {
    if (!other.contains(key)) names.push_back(name);
  }
  std::ranges::sort(names);
  return fmt::format("{}", fmt::join(names, ", "));
}

class CpuDiff {
 public:
  CpuDiff(const Cpu& before, const Cpu& after, std::string name, const Selection& selection, Solver& solver,
          Diff& out)
      : before_(before),
        after_(after),
        name_(std::move(name)),
        selection_(selection),
        equivalence_({&before, &after}, solver),
        out_(out) {}

  void run() {
    std::multimap<std::pair<std::string_view, std::string_view>, const Metric*> unmatched;
    for (const Metric* metric : ownMetrics(before_))
      unmatched.emplace(std::pair(metric->pmu, metric->name), metric);
    std::vector<std::pair<const Metric*, const Metric*>> pairs;
    std::vector<const Metric*> added;
    for (const Metric* metric : ownMetrics(after_)) {
      // Of two metrics with one name, the one with the same text is the same metric.
      const auto [first, last] = unmatched.equal_range({metric->pmu, metric->name});
      auto match = std::find_if(first, last, [&](const auto& old) { return sameText(*old.second, *metric); });
      if (match == last) match = first;
      if (match == last) added.push_back(metric);
      if (match != last) pairs.emplace_back(unmatched.extract(match).mapped(), metric);
    }
    // Inner metrics come first, so that their causes are known to those that use them.
    std::ranges::stable_sort(pairs, {}, [](const auto& pair) { return pair.second->rank; });
    for (const auto& [old, now] : pairs) compare(*old, *now);
    std::vector<const Metric*> removed;
    for (const auto& entry : unmatched) removed.push_back(entry.second);
    findRenames(removed, added);
    std::ranges::stable_sort(out_.changes, {}, [](const MetricChange& change) {
      return std::tuple(change.kind, change.metric().name, change.metric().pmu);
    });
  }

 private:
  static std::vector<const Metric*> ownMetrics(const Cpu& cpu) {
    std::vector<const Metric*> metrics;
    for (const Metric& metric : cpu.metrics) {
      if (!cpu.isContext(metric.entry->where.file)) metrics.push_back(&metric);
    }
    return metrics;
  }

  static bool sameText(const Metric& a, const Metric& b) {
    return a.text(Key::MetricExpr) == b.text(Key::MetricExpr);
  }

  bool picks(const Metric* old, const Metric* now) const {
    return (old != nullptr && selection_.picks(*old)) || (now != nullptr && selection_.picks(*now));
  }

  void record(Kind kind, const Metric* old, const Metric* now, Comparison comparison = {},
              std::vector<std::string> causes = {}) {
    if (!picks(old, now)) return;
    MetricChange change{kind, name_, old, now, std::move(comparison), std::move(causes)};
    if (old != nullptr && now != nullptr) addAspects(change);
    const bool untouched = kind == Kind::Rewritten && sameText(*old, *now) && change.aspects.empty();
    if (untouched) ++out_.unchanged;
    if (!untouched) out_.changes.push_back(std::move(change));
  }

  void compare(const Metric& old, const Metric& now) {
    const bool untouched = sameText(old, now) && old.scale.factor == now.scale.factor;
    if (!old.expr.sound() && !now.expr.sound()) {
      if (!untouched)
        return record(Kind::Unknown, &old, &now, {.reason = "it has an error both before and after"});
      out_.notCompared += picks(&old, &now) ? 1 : 0;
      return;
    }
    if (!old.expr.sound() || !now.expr.sound()) {
      return record(Kind::Changed, &old, &now,
                    {.reason = old.expr.sound() ? "it now has an error; 'pmetric lint' shows it"
                                                : "it had an error, and now has a value"});
    }
    Comparison comparison = equivalence_.compare(Shown::of(before_, old), Shown::of(after_, now));
    const std::vector<std::string> causes =
        sameText(old, now) ? causesOf(old, now) : std::vector{std::string(now.name)};
    // Users see the value before ScaleUnit, which can move while the value shown does not.
    if (!comparison.same() || old.scale.factor != now.scale.factor) causes_[&now] = causes;
    const Kind kind = comparison.same()                                ? Kind::Rewritten
                      : comparison.kind == Comparison::Kind::Different ? Kind::Changed
                                                                       : Kind::Unknown;
    record(kind, &old, &now, std::move(comparison),
           untouched && kind != Kind::Rewritten ? causes : std::vector<std::string>());
  }

  /// Why a formula whose text is the same has another value.
  std::vector<std::string> causesOf(const Metric& old, const Metric& now) {
    std::set<std::string> causes;
    for (SymbolId id = 0;
         id < now.expr.bindings.size() && id < old.expr.bindings.size() && causes.size() < mostCauses; ++id) {
      const Binding& was = old.expr.bindings[id];
      const Binding& is = now.expr.bindings[id];
      const std::string& name = now.expr.syntax->symbols[id].name;
      if ((was.metric == noIndex) != (is.metric == noIndex)) {
        causes.insert(fmt::format("{} is now {}", name, is.metric == noIndex ? "an event" : "a metric"));
      } else if (is.metric != noIndex) {
        const auto inner = causes_.find(&after_.metrics[is.metric]);
        if (inner != causes_.end()) causes.insert(inner->second.begin(), inner->second.end());
      } else if (equivalence_.identityOf(before_, was.leaf) != equivalence_.identityOf(after_, is.leaf)) {
        causes.insert(fmt::format("the encoding of {}, {} before and {} now", name,
                                  encodingText(before_, was.leaf), encodingText(after_, is.leaf)));
      }
    }
    return {causes.begin(), causes.end()};
  }

  static std::string encodingText(const Cpu& cpu, NodeId leaf) {
    const auto encoding = encodingOf(cpu.counterAt(leaf), cpu);
    return encoding ? encoding->text() : "the kernel's";
  }

  void findRenames(const std::vector<const Metric*>& removed, std::vector<const Metric*> added) {
    const auto hasFormula = [](const Cpu& cpu, const Metric& metric) {
      return metric.expr.sound() && !cpu.dimensions[metric.expr.root()].constant;
    };
    std::multimap<double, const Metric*> candidates;
    for (const Metric* now : added) {
      const double print = hasFormula(after_, *now) && !removed.empty()
                               ? equivalence_.fingerprint(Shown::of(after_, *now))
                               : NAN;
      if (!std::isnan(print)) candidates.emplace(print, now);
    }
    std::set<const Metric*> renamed;
    for (const Metric* old : removed) {
      const double print = hasFormula(before_, *old) && !candidates.empty()
                               ? equivalence_.fingerprint(Shown::of(before_, *old))
                               : NAN;
      auto match =
          std::isfinite(print) ? candidates.lower_bound(print - std::abs(print) * 1e-9) : candidates.end();
      bool found = false;
      for (size_t tried = 0; !found && tried < mostRenameCandidates && match != candidates.end() &&
                             match->first <= print + std::abs(print) * 1e-9;
           ++tried) {
        found = match->second->pmu == old->pmu &&
                equivalence_.compare(Shown::of(before_, *old), Shown::of(after_, *match->second)).same();
        if (!found) ++match;
      }
      record(found ? Kind::Renamed : Kind::Removed, old, found ? match->second : nullptr);
      if (found) renamed.insert(candidates.extract(match).mapped());
    }
    std::erase_if(added, [&](const Metric* now) { return renamed.contains(now); });
    for (const Metric* now : added) record(Kind::Added, nullptr, now);
  }

  bool thresholdDiffers(const MetricChange& change) {
    const Metric& old = *change.before;
    const Metric& now = *change.after;
    const bool retyped = old.text(Key::MetricThreshold) != now.text(Key::MetricThreshold);
    const bool valueIsSame = change.kind == Kind::Rewritten || change.kind == Kind::Renamed;
    if (!old.threshold.sound() || !now.threshold.sound() || !valueIsSame) return retyped;
    // Moving a factor into the ScaleUnit changes what an untouched threshold means.
    const auto keepsScale = [&](const Binding& was, const Binding& is) {
      return was.metric == noIndex || is.metric == noIndex ||
             before_.metrics[was.metric].scale.factor == after_.metrics[is.metric].scale.factor;
    };
    if (!retyped && std::ranges::equal(old.threshold.bindings, now.threshold.bindings, keepsScale))
      return false;
    return !equivalence_.compare({&before_, old.threshold.root()}, {&after_, now.threshold.root()}).same();
  }

  std::map<uint32_t, std::string> eventsOf(const Cpu& cpu, const Metric& metric) {
    std::map<uint32_t, std::string> events;
    for (const NodeId id : cpu.graph.reachable(metric.expr.root(), Space::largestFormula)) {
      if (cpu.graph[id].op == Op::Name)
        events.emplace(equivalence_.identityOf(cpu, id), cpu.graph.symbols[cpu.graph[id].symbol].name);
    }
    return events;
  }

  void addAspects(MetricChange& change) {
    const Metric& old = *change.before;
    const Metric& now = *change.after;
    const auto add = [&](std::string_view name, std::string_view was, std::string_view is) {
      change.aspects.push_back({name, std::string(was), std::string(is)});
    };
    const auto addSets = [&](std::string_view name, const auto& was, const auto& is) {
      if (onlyIn(was, is) != onlyIn(is, was)) add(name, onlyIn(was, is), onlyIn(is, was));
    };
    const auto groupsOf = [](const Metric& metric) {
      std::map<std::string_view, std::string> groups;
      for (const std::string_view group : metric.groups) {
        if (!group.empty()) groups.emplace(group, group);
      }
      return groups;
    };
    if (thresholdDiffers(change))
      add("threshold", old.text(Key::MetricThreshold), now.text(Key::MetricThreshold));
    if (old.scale.factor != now.scale.factor || old.scale.label != now.scale.label)
      add("unit", old.text(Key::ScaleUnit), now.text(Key::ScaleUnit));
    addSets("groups", groupsOf(old), groupsOf(now));
    if (old.expr.sound() && now.expr.sound() && change.comparison.kind != Comparison::Kind::Identical)
      addSets("events", eventsOf(before_, old), eventsOf(after_, now));
  }

  const Cpu& before_;
  const Cpu& after_;
  std::string name_;
  const Selection& selection_;
  Equivalence equivalence_;
  Diff& out_;
  /// For each new metric whose value before ScaleUnit may have moved, where that starts.
  std::map<const Metric*, std::vector<std::string>> causes_;
};

}  // namespace

Diff diffTrees(const Tree& before, const Tree& after, bool pairOnlyCpus, const Selection& selection,
               unsigned jobs) {
  const Cpu absent;
  std::map<std::string, std::array<const Cpu*, 2>> byName;
  for (const size_t side : {0, 1}) {
    for (const Cpu& cpu : (side == 0 ? before : after).cpus) {
      byName.try_emplace(pairOnlyCpus ? after.cpus.front().name : cpu.name, std::array{&absent, &absent})
          .first->second[side] = &cpu;
    }
  }
  const std::vector<std::pair<std::string, std::array<const Cpu*, 2>>> pairs(byName.begin(), byName.end());
  std::vector<Diff> parts(pairs.size());
  Solver solver;
  parallelFor(pairs.size(), jobs, [&](size_t at) {
    CpuDiff(*pairs[at].second[0], *pairs[at].second[1], pairs[at].first, selection, solver, parts[at]).run();
  });
  Diff all;
  for (Diff& part : parts) {
    std::ranges::move(part.changes, std::back_inserter(all.changes));
    all.unchanged += part.unchanged;
    all.notCompared += part.notCompared;
  }
  return all;
}

}  // namespace pmetric

#include "verify/symbolic/verify.hpp"

#include <algorithm>
#include <numeric>

#include "arch/parallel.hpp"
#include "arch/pmu_name.hpp"
#include "arch/quantity.hpp"
#include "arch/reporter.hpp"
#include "verify/symbolic/claims.hpp"
#include "verify/symbolic/property.hpp"

namespace pmetric {
namespace {

/// Everything that is decided on one CPU.
class CpuVerifier {
 public:
  CpuVerifier(Cpu& cpu, const VerifyOptions& options, Solver& solver)
      : cpu_(cpu), options_(options), solver_(solver) {
    for (const Statement& fact : options.facts) {
      for (const auto& binding : bind(fact)) assumed_.push_back({&fact, binding.second});
    }
    if (options.builtInProperties) decideProperties();
    for (const Statement& claim : options.claims) decideClaims(claim);
  }

  VerifyResult outcome;
  /// For each of the user's statements that applies: why it does not bind, or nothing if it does.
  std::map<const Statement*, std::string> faults;

 private:
  std::vector<std::pair<std::string_view, NodeId>> bind(const Statement& statement) {
    if (!statement.appliesTo(cpu_)) return {};
    std::string& fault = faults[&statement];
    auto bound = bindStatement(cpu_, statement, &fault);
    if (!bound.empty()) fault.clear();
    return bound;
  }

  void decideProperties() {
    const std::vector<bool> chosen = options_.selection.withInner(cpu_);
    std::vector<NodeId> roots;
    // The facts do not depend on the selection, so that a verdict does not either.
    for (const Metric& metric : cpu_.metrics) {
      for (const Formula* formula : {&metric.expr, &metric.threshold}) {
        if (formula->sound()) roots.push_back(formula->root());
      }
    }
    Workbench bench(cpu_, roots, assumed_, solver_, Workbench::Reach::Near);
    std::vector<std::vector<Result>> byMetric(cpu_.metrics.size());
    std::vector<MetricId> innerFirst(cpu_.metrics.size());
    std::iota(innerFirst.begin(), innerFirst.end(), 0);
    std::ranges::stable_sort(innerFirst, {}, [&](MetricId id) { return cpu_.metrics[id].rank; });
    for (const MetricId id : innerFirst) {
      const Metric& metric = cpu_.metrics[id];
      if (!chosen[id] || cpu_.isContext(metric.entry->where.file)) continue;
      if (metric.expr.sound()) byMetric[id] = decideMetric(bench, metric);
      if (!metric.expr.sound()) ++outcome.brokenMetrics;
    }
    for (MetricId id = 0; id < cpu_.metrics.size(); ++id) report(id, bench.topdown, byMetric);
    for (std::vector<Result>& results : byMetric)
      std::ranges::move(results, std::back_inserter(outcome.results));
  }

  std::vector<Result> decideMetric(Workbench& bench, const Metric& metric) const {
    std::vector<Result> results;
    const NodeId value = bench.copyOf(metric.expr.root());
    for (const Property* property : properties()) {
      bench.prover.topic = fmt::format("{} {} {}", cpu_.name, metric.name, property->name);
      std::optional<Result> result = value != noNode ? property->decide(bench, metric, value)
                                                     : Result{Verdict::Unknown, std::string(Space::refusal)};
      if (!result) continue;
      result->cpu = cpu_.name;
      result->pmu = shownPmu(metric.pmu);
      result->metric = metric.name;
      result->property = value != noNode ? property->name : "all";
      results.push_back(std::move(*result));
      if (value == noNode) break;
    }
    return results;
  }

  /// The metrics whose faults would spoil a property of this one.
  std::vector<MetricId> partsOf(const Metric& metric, std::string_view property,
                                const TopdownTree& topdown) const {
    std::vector<MetricId> parts;
    for (const Binding& binding : metric.expr.bindings) parts.push_back(binding.metric);
    for (size_t at = 0; property == "threshold" && at < metric.threshold.bindings.size(); ++at)
      parts.push_back(metric.threshold.bindings[at].metric);
    if (property.starts_with("topdown")) {
      for (const Metric* other :
           property == "topdown-sum" ? topdown.levelOneBeside(metric) : topdown.below(metric))
        parts.push_back(other - cpu_.metrics.data());
    }
    std::erase_if(parts, [&](MetricId id) { return id == noIndex || &cpu_.metrics[id] == &metric; });
    return parts;
  }

  /// One finding for the first property that a metric breaks, unless a metric inside it is to blame.
  void report(MetricId id, const TopdownTree& topdown, std::vector<std::vector<Result>>& byMetric) {
    const Metric& metric = cpu_.metrics[id];
    std::string cause;
    for (Result& result : byMetric[id]) {
      if (result.verdict != Verdict::Refuted) continue;
      const auto spreads = [&](const Result& inner) {
        const bool ofValue = inner.property != "threshold" && inner.property != "arms-taken" &&
                             !inner.property.starts_with("topdown");
        return inner.verdict == Verdict::Refuted && ofValue && !inner.harmless;
      };
      for (const MetricId part : partsOf(metric, result.property, topdown)) {
        if (cause.empty() && result.property != "arms-taken" && std::ranges::any_of(byMetric[part], spreads))
          cause = cpu_.metrics[part].name;
      }
      result.causedBy = cause;
      if (!cause.empty()) continue;
      if (result.property != "arms-taken") cause = metric.name;
      const Property& property = **std::ranges::find(properties(), result.property, &Property::name);
      Finding& finding = Reporter(*property.rule, cpu_.name, outcome.findings)
                             .add(result.where.value_or(metric.where(Key::MetricExpr)), metric, result.detail,
                                  result.advice);
      if (result.harmless) finding.severity = Severity::Note;
      if (result.value)
        finding.evidence =
            fmt::format("with {} it is {}", describe(result.witness), shownValue(metric, *result.value));
    }
  }

  void decideClaims(const Statement& claim) {
    auto bound = bind(claim);
    // A CPU that lacks the claim's names is not meant, but one on which they are broken is.
    const auto isBroken = [&](const Symbol& symbol) {
      const auto first = cpu_.metricIndex.find(symbol.name);
      return first != cpu_.metricIndex.end() && !cpu_.metrics[first->second].expr.sound();
    };
    if (bound.empty() && claim.appliesTo(cpu_) &&
        (!claim.cpus.empty() || std::ranges::any_of(claim.syntax->symbols, isBroken))) {
      Reporter(unprovedClaim, cpu_.name, outcome.findings)
          .add(claim.where, claim.text(), "the claim cannot be read on this CPU: " + faults[&claim], "");
      if (!claim.cpus.empty()) faults[&claim].clear();
    }
    // Where a claim holds the same names in every scope, it is one claim.
    bound.erase(std::ranges::unique(bound, {}, &std::pair<std::string_view, NodeId>::second).begin(),
                bound.end());
    // On a hybrid it is about each kind of core. No fact holds for the sums that the default scope names.
    if (std::ranges::any_of(bound, [](const auto& one) { return isHybridCore(one.first); }))
      std::erase_if(bound, [](const auto& one) { return one.first == defaultCore; });
    for (const auto& [scope, node] : bound) {
      std::vector<Assumed> assumed = assumed_;
      for (const Statement& assumption : claim.assumptions) {
        std::string fault;
        const auto bindings = bindStatement(cpu_, assumption, &fault);
        if (bindings.empty())
          throw Refusal(
              fmt::format("on {}, in the assumption '{}': {}", cpu_.name, clip(assumption.text()), fault));
        for (const auto& binding : bindings) assumed.push_back({&assumption, binding.second});
      }
      Workbench bench(cpu_, {node}, assumed, solver_, Workbench::Reach::Far);
      bench.prover.topic =
          fmt::format("{} {} claim {}", cpu_.name, scope, &claim - options_.claims.data() + 1);
      Result& result = outcome.results.emplace_back(decideClaim(bench, claim, node));
      result.cpu = cpu_.name;
      result.pmu = shownPmu(scope);
      result.property = "claim";
      result.claim = claim.text();
      if (result.verdict == Verdict::Proved) continue;
      const bool refuted = result.verdict == Verdict::Refuted;
      Finding& finding =
          Reporter(unprovedClaim, cpu_.name, outcome.findings)
              .add(claim.where, claim.text(),
                   refuted ? result.detail : "the claim is not decided: " + result.detail, result.advice);
      finding.pmu = result.pmu;
      if (refuted) finding.evidence = "with " + describe(result.witness);
    }
  }

  Cpu& cpu_;
  const VerifyOptions& options_;
  Solver& solver_;
  std::vector<Assumed> assumed_;
};

}  // namespace

VerifyResult verify(Tree& tree, const VerifyOptions& options) {
  std::vector<Cpu*> cpus;
  for (Cpu& cpu : tree.cpus) {
    if (cpu.chosen) cpus.push_back(&cpu);
  }
  // The largest go first, so that no thread is left with one at the end.
  std::vector<size_t> order(cpus.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t at) { return cpus[at]->graph.nodes.size(); });
  Solver solver(options.keepsScripts);
  std::vector<std::optional<CpuVerifier>> parts(cpus.size());
  std::mutex progressMutex;
  size_t done = 0;
  parallelFor(order.size(), options.jobs, [&](size_t at) {
    parts[order[at]].emplace(*cpus[order[at]], options, solver);
    const std::scoped_lock lock(progressMutex);
    if (options.progress) options.progress(++done, cpus.size());
  });

  VerifyResult all{.scripts = solver.takeScripts()};
  std::map<const Statement*, std::string> faults;
  for (std::optional<CpuVerifier>& part : parts) {
    std::ranges::move(part->outcome.results, std::back_inserter(all.results));
    std::ranges::move(part->outcome.findings, std::back_inserter(all.findings));
    all.brokenMetrics += part->outcome.brokenMetrics;
    for (const auto& [statement, fault] : part->faults) {
      if (!faults.try_emplace(statement, fault).second && fault.empty()) faults[statement].clear();
    }
  }
  for (const auto* statements : {&options.facts, &options.claims}) {
    for (const Statement& statement : *statements) {
      if (!faults[&statement].empty()) all.unbound.push_back({&statement, faults[&statement]});
    }
  }
  sortFindings(all.findings);
  return all;
}

std::vector<const RuleInfo*> verifyRules() {
  std::vector<const RuleInfo*> rules{&unprovedClaim};
  for (const Property* property : properties()) {
    if (property->rule != nullptr && rules.back() != property->rule) rules.push_back(property->rule);
  }
  return rules;
}

}  // namespace pmetric

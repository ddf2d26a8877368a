#include "cli/live/relations.hpp"

#include "arch/link.hpp"
#include "arch/pmu_name.hpp"
#include "verify/symbolic/facts_about.hpp"
#include "verify/symbolic/solver/z3.hpp"
#include "verify/symbolic/verify.hpp"

namespace pmetric {
namespace {

/// Whether the machine has a setting such as "#smt_on = 1, #core_wide = 0".
bool hasSetting(const MachineFacts& machine, std::string_view setting) {
  return std::ranges::all_of(split(setting, ','), [&](std::string_view part) {
    const std::string name(trim(part.substr(0, part.rfind('='))));
    return machine.value(name, NAN) == (part.ends_with('1') ? 1 : 0);
  });
}

std::multimap<const Metric*, CountRelation> relationsOf(const std::vector<const Metric*>& metrics,
                                                        Loaded& loaded, Cpu& cpu,
                                                        const MachineFacts& machine) {
  std::vector<std::string> names;
  for (const Metric* metric : metrics) names.emplace_back(metric->name);
  for (Cpu& other : loaded.tree.cpus) other.chosen = &other == &cpu;
  const VerifyResult verified =
      verify(loaded.tree,
             {.selection = Selection(names), .facts = loaded.config.facts, .jobs = loaded.options.jobs});
  std::multimap<std::string_view, const Metric*> byName;
  for (const Metric* metric : metrics) byName.emplace(metric->name, metric);
  std::multimap<const Metric*, CountRelation> relations;
  std::set<std::pair<const Metric*, std::string>> seen;
  const auto add = [&](const Metric& metric, CountRelation::Kind kind, const std::string& text) {
    if (!seen.emplace(&metric, text).second) return;
    const Formula formula =
        linkFormula(cpu, std::make_shared<Syntax>(parse(text, Dialect::Claim, newestPerf())), metric.pmu);
    if (formula.sound()) relations.emplace(&metric, CountRelation{kind, formula.root(), text});
  };
  for (const auto& [metric, text] : factsAbout(cpu, metrics, loaded.config.facts))
    add(*metric, CountRelation::Kind::Fact, text);
  for (const Result& result : verified.results) {
    for (auto [at, end] = byName.equal_range(result.metric); at != end; ++at) {
      if (!result.pmu.empty() && result.pmu != at->second->pmu) continue;
      for (const Result::UsedFact& fact : result.facts)
        add(*at->second, CountRelation::Kind::Fact, fact.text);
      for (const Result::Assumption& assumption : result.assumptions) {
        if (hasZ3() && !result.restatesClaim && hasSetting(machine, assumption.when))
          add(*at->second, CountRelation::Kind::Condition, assumption.text);
      }
    }
  }
  return relations;
}

}  // namespace

void addRelations(JudgeOptions& judging, Loaded& loaded, Cpu& cpu) {
  for (const Statement& claim : loaded.config.claims) {
    if (!claim.appliesTo(cpu)) continue;
    for (const std::string_view scope :
         {defaultCore, std::string_view("cpu_core"), std::string_view("cpu_atom")}) {
      if (scope != defaultCore && !cpu.hybrid) continue;
      const auto rootOf = [&](const Statement& statement) {
        const Formula formula = linkFormula(cpu, statement.syntax, scope);
        return formula.sound() ? formula.root() : noNode;
      };
      CountRelation relation{CountRelation::Kind::Claim, rootOf(claim), std::string(claim.text()),
                             claim.where};
      std::ranges::transform(claim.assumptions, std::back_inserter(relation.assumptions), rootOf);
      if (relation.root != noNode && std::ranges::count(relation.assumptions, noNode) == 0)
        judging.claims.push_back(std::move(relation));
    }
  }
  judging.relationsOf = [&loaded, &cpu,
                         machine = judging.machine](const std::vector<const Metric*>& metrics) {
    return relationsOf(metrics, loaded, cpu, machine);
  };
}

}  // namespace pmetric

#include "verify/symbolic/facts_about.hpp"

#include <algorithm>

#include "verify/symbolic/workbench.hpp"

namespace pmetric {

std::multimap<const Metric*, std::string> factsAbout(Cpu& cpu, const std::vector<const Metric*>& metrics,
                                                     const std::vector<Statement>& usersFacts) {
  std::vector<Assumed> assumed;
  for (const Statement& fact : usersFacts) {
    if (!fact.appliesTo(cpu)) continue;
    for (const auto& binding : bindStatement(cpu, fact)) assumed.push_back({&fact, binding.second});
  }
  std::vector<NodeId> roots;
  for (const Metric* metric : metrics) roots.push_back(metric->expr.root());
  Solver solver;
  Workbench bench(cpu, roots, assumed, solver, Workbench::Reach::Near);
  std::multimap<const Metric*, std::string> texts;
  for (const Metric* metric : metrics) {
    const NodeId copy = bench.copyOf(metric->expr.root());
    if (copy == noNode) continue;
    const std::vector<VariableId> own = bench.space.variablesOf(copy);
    std::set<FactId> mentioned;
    for (const VariableId id : own) {
      const std::vector<FactId>& facts = bench.prover.facts.mentioning(id);
      if (bench.space.variables()[id].kind == Variable::Kind::Count)
        mentioned.insert(facts.begin(), facts.end());
    }
    for (const FactId id : mentioned) {
      const Fact& fact = bench.prover.facts[id];
      if (std::ranges::includes(own, fact.variables))
        texts.emplace(metric, bench.space.print(fact.statement));
    }
  }
  return texts;
}

}  // namespace pmetric

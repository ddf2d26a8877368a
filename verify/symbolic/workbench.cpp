#include "verify/symbolic/workbench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "arch/link.hpp"
#include "arch/pmu_name.hpp"
#include "verify/symbolic/derived_facts.hpp"

namespace pmetric {
namespace {

std::string faultOf(const Cpu& cpu, const Formula& formula) {
  for (const Binding& binding : formula.bindings) {
    if (binding.fault) return fmt::format("{}; {}", binding.fault->message, binding.fault->advice);
    if (binding.metric != noIndex && !cpu.metrics[binding.metric].expr.sound()) {
      return fmt::format("the metric '{}' has an error; 'pmetric lint' shows it",
                         cpu.metrics[binding.metric].name);
    }
  }
  return formula.abandoned ? formula.abandoned->message : "";
}

}  // namespace

std::vector<std::pair<std::string_view, NodeId>> bindStatement(Cpu& cpu, const Statement& statement,
                                                               std::string* fault) {
  std::set<std::string_view> scopes{defaultCore};
  for (const auto& unit : cpu.pmuOfUnits) {
    const auto namesMetricOfIt = [&](const Symbol& symbol) {
      return cpu.findMetric(symbol.name, unit.second) != noIndex;
    };
    if (isHybridCore(unit.second) || std::ranges::any_of(statement.syntax->symbols, namesMetricOfIt))
      scopes.insert(unit.second);
  }
  std::vector<std::pair<std::string_view, NodeId>> bound;
  for (const std::string_view scope : scopes) {
    const Formula formula = linkFormula(cpu, statement.syntax, scope);
    if (!formula.sound() && fault != nullptr && fault->empty()) *fault = faultOf(cpu, formula);
    if (formula.sound()) bound.emplace_back(scope, formula.root());
  }
  return bound;
}

void addToWitness(Witness& witness, Space& space, const Cpu& cpu, const std::vector<NodeId>& nodes,
                  const Point& point) {
  for (const NodeId id : cpu.graph.reachable(nodes)) {
    if (!isSymbol(cpu.graph[id].op)) continue;
    const auto count = point.find(space[space.import(cpu, id)].symbol);
    witness.emplace_back(cpu.graph.symbols[cpu.graph[id].symbol].label(),
                         count == point.end() ? 0 : count->second);
  }
  std::ranges::sort(witness);
  witness.erase(std::unique(witness.begin(), witness.end()), witness.end());
}

Workbench::Workbench(Cpu& model, const std::vector<NodeId>& roots, const std::vector<Assumed>& assumed,
                     Solver& solver, Reach reach)
    : cpu(model), prover(solver), hasAssumptions_(!assumed.empty()) {
  for (const NodeId root : roots) copyOf(root);
  for (const auto& [statement, node] : assumed) {
    const NodeId copy = copyOf(node);
    if (copy == noNode)
      throw Refusal(fmt::format("the assumption '{}': {}", clip(statement->text()), Space::refusal));
    prover.facts.add(copy, statement->origin, true);
  }
  addBuiltInFacts(model, reach);
  addLiteralRanges(prover);
  addLiteralOrder(prover);
  addEncodingFacts(prover, cpu);
  prover.facts.finish();
  if (!assumed.empty()) requireConsistent();
}

void Workbench::addBuiltInFacts(Cpu& model, Reach reach) {
  std::set<std::string> used;
  for (const Variable& variable : space.variables()) used.insert(lower(variable.counter.eventName));
  const size_t faultsBefore =
      std::exchange(model.faultyNames, SIZE_MAX / 2);  // nobody reads these suggestions
  const auto isUsed = [&](const Symbol& symbol) { return used.contains(lower(symbol.name)); };
  const auto isMetric = [&](const Symbol& symbol) { return cpu.metricIndex.contains(symbol.name); };
  const auto matters = [&](const Statement& fact) {
    const auto& symbols = fact.syntax->symbols;
    if (reach == Reach::Far) return std::ranges::any_of(symbols, isUsed);
    // One name alone is bound by nothing, and an equation may not bring in a variable only to define it.
    const bool equation = (*fact.syntax)[fact.syntax->root()].op == Op::Equal;
    return std::ranges::count_if(symbols, isUsed) >= 2 && (!equation || isUsed(symbols[0]));
  };
  std::set<const Statement*> taken;
  for (size_t known = 0; known < used.size();) {
    known = used.size();
    for (const Statement& fact : Knowledge::builtIn().facts) {
      if (!matters(fact) || std::ranges::any_of(fact.syntax->symbols, isMetric) || !fact.appliesTo(cpu) ||
          !taken.insert(&fact).second)
        continue;
      for (const auto& [scope, node] : bindStatement(model, fact)) {
        if (!cpu.hybrid || scope != defaultCore) prover.facts.add(copyOf(node), fact.origin);
      }
      for (size_t at = 0; reach == Reach::Far && at < fact.syntax->symbols.size(); ++at)
        used.insert(lower(fact.syntax->symbols[at].name));
    }
  }
  model.faultyNames = faultsBefore;
}

void Workbench::requireConsistent() {
  std::vector<VariableId> variables;
  std::set<FactId> involved;
  for (FactId id = 0; id < prover.facts.all().size(); ++id) {
    if (!prover.facts[id].assumed) continue;
    involved.insert(id);
    variables.insert(variables.end(), prover.facts[id].variables.begin(), prover.facts[id].variables.end());
  }
  NodeId all = space.number(1);
  for (const FactId id : involved) all = space.both(all, prover.facts[id].statement);
  if (prover.sample(all)) return;
  const auto undecided = [&](std::string_view reason) {
    return Refusal(fmt::format("on {}, the assumptions may contradict each other: {}", cpu.name, reason));
  };
  const auto restricting = prover.facts.restricting(variables);
  if (!restricting) throw undecided(Facts::refusal);
  involved.insert(restricting->begin(), restricting->end());
  prover.topic = cpu.name + " assumptions";
  const std::vector<FactId> given(involved.begin(), involved.end());
  const Prover::Outcome outcome = prover.solveGiven(space.number(1), given, Solver::thoroughly);
  if (outcome.status == Prover::Status::Found) return;
  if (outcome.status == Prover::Status::Unknown) throw undecided(outcome.reason);
  std::vector<std::string> names;
  for (const FactId id : prover.neededFacts(space.number(1), given, Solver::thoroughly)) {
    names.push_back(
        fmt::format("'{}' ({})", space.print(prover.facts[id].statement), prover.facts[id].origin));
  }
  throw Refusal(fmt::format("on {}, these cannot all hold: {}", cpu.name, fmt::join(names, ", ")));
}

Result Workbench::refuted(NodeId breach, const Prover::Outcome& outcome, const std::vector<NodeId>& shown,
                          std::string detail) {
  if (!outcome.point) return {Verdict::Unknown, outcome.reason};
  const Point point = prover.shrunk(breach, *outcome.point);
  Result result{Verdict::Refuted, std::move(detail)};
  addToWitness(result.witness, space, cpu, shown, point);
  result.value = valueAt(space, copyOf(shown.front()), point);
  return result;
}

void Workbench::cite(Result& result, const std::vector<FactId>& used) const {
  for (const FactId id : used) {
    Result::UsedFact fact{space.print(prover.facts[id].statement), prover.facts[id].origin};
    if (std::ranges::find(result.facts, fact) == result.facts.end()) result.facts.push_back(std::move(fact));
  }
}

void Workbench::cite(Result& result, const Derivation& derivation, NodeId node) const {
  cite(result, {derivation.facts.begin(), derivation.facts.end()});
  cite(result, prover.facts.substitutedInto(space.variablesOf(node)));
}

std::vector<Case> Workbench::allowedCases(NodeId node, Result& result) {
  std::vector<Case> cases = space.cases(node);
  if (!hasAssumptions_) return cases;
  std::erase_if(cases, [&](const Case& one) {
    const Prover::Outcome outcome = prover.find(space.holds(one.setting));
    if (outcome.status == Prover::Status::Impossible) cite(result, outcome.facts);
    return outcome.status == Prover::Status::Impossible;
  });
  return cases;
}

NodeId Workbench::allPositive(NodeId node) {
  NodeId all = space.number(1);
  for (const VariableId id : space.variablesOf(node)) {
    const Variable& variable = space.variables()[id];
    if (variable.kind != Variable::Kind::Switch)
      all = space.both(all, space.compare(variable.leaf, Op::Greater, 0));
  }
  return all;
}

}  // namespace pmetric

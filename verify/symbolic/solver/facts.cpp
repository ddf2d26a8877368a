#include "verify/symbolic/solver/facts.hpp"

#include <algorithm>
#include <set>

namespace pmetric {
namespace {

/// The variables of a sum of counts with positive constant weights; nothing for any other formula.
std::optional<std::vector<VariableId>> summands(const Space& space, NodeId root) {
  for (const NodeId id : space.graph().reachable(root)) {
    const Node& node = space[id];
    const auto isWeight = [&](NodeId operand) { return space[operand].op == Op::Number; };
    const bool fits = node.op == Op::Number ? node.number > 0 && id != root
                      : node.op == Op::Add  ? !isWeight(node.left()) && !isWeight(node.right())
                      : node.op == Op::Multiply
                          ? isWeight(node.left()) != isWeight(node.right())
                          : isSymbol(node.op) && space.variables()[node.symbol].kind == Variable::Kind::Count;
    if (!fits) return std::nullopt;
  }
  return space.variablesOf(root);
}

bool has(const std::vector<VariableId>& variables, VariableId variable) {
  return std::ranges::find(variables, variable) != variables.end();
}

}  // namespace

void Facts::add(NodeId statement, std::string origin, bool assumed) {
  if (space_[statement].op == Op::And) {
    add(space_[statement].left(), origin, assumed);
    return add(space_[statement].right(), std::move(origin), assumed);
  }
  facts_.push_back({statement, std::move(origin), assumed, space_.variablesOf(statement)});
}

void Facts::finish() {
  byVariable_.resize(space_.variables().size());
  for (FactId id = 0; id < facts_.size(); ++id) {
    const Node node = space_[facts_[id].statement];
    for (const VariableId variable : facts_[id].variables) byVariable_[variable].push_back(id);
    const bool givesVariable = node.op == Op::Equal && isSymbol(space_[node.left()].op);
    if (givesVariable && algebra_.substitute(node.left(), node.right()))
      substituted_[space_[node.left()].symbol] = id;
  }
  for (Fact& fact : facts_) analyse(fact);
}

void Facts::analyse(Fact& fact) {
  const Node node = space_[fact.statement];
  if (!isComparison(node.op)) return;
  const bool reversed = node.op == Op::Greater || node.op == Op::GreaterEqual;
  const NodeId small = reversed ? node.right() : node.left();
  const NodeId large = reversed ? node.left() : node.right();
  const auto difference = algebra_.sum(algebra_.formOf(large), algebra_.formOf(small), -1);
  if (const auto polynomial = difference ? algebra_.expanded(*difference) : std::nullopt;
      polynomial && !polynomial->isZero()) {
    fact.notNegative.push_back(*polynomial);
    if (node.op == Op::Equal) fact.notNegative.push_back(polynomial->scaled(-1));
  }
  const auto smaller = summands(space_, small);
  const auto larger = summands(space_, large);
  if ((node.op == Op::LessEqual || node.op == Op::GreaterEqual) && smaller && larger &&
      smaller->size() + larger->size() == fact.variables.size()) {
    fact.smaller = *smaller;
    fact.larger = *larger;
  }
}

const std::vector<FactId>& Facts::mentioning(VariableId variable) const {
  static const std::vector<FactId> none;
  return variable < byVariable_.size() ? byVariable_[variable] : none;
}

std::optional<std::vector<FactId>> Facts::restricting(const std::vector<VariableId>& variables) const {
  // A fact is left out where a variable that is not asked about can always meet it, by being 0 or by being
  // huge.
  const auto alwaysOn = [&](VariableId variable, const auto side) {
    return !has(variables, variable) && mentioning(variable).size() <= mostRestricting &&
           std::ranges::all_of(mentioning(variable),
                               [&](FactId id) { return has(facts_[id].*side, variable); });
  };
  const auto isSlack = [&](const Fact& fact) {
    return !fact.smaller.empty() &&
           (std::ranges::all_of(fact.smaller, [&](VariableId id) { return alwaysOn(id, &Fact::smaller); }) ||
            std::ranges::any_of(fact.larger, [&](VariableId id) { return alwaysOn(id, &Fact::larger); }));
  };
  std::set<FactId> found;
  std::vector<VariableId> reached = variables;
  for (size_t next = 0; next < reached.size(); ++next) {
    if (found.size() + mentioning(reached[next]).size() > mostRestricting) return std::nullopt;
    for (const FactId id : mentioning(reached[next])) {
      if (found.contains(id) || isSlack(facts_[id])) continue;
      found.insert(id);
      std::ranges::copy_if(facts_[id].variables, std::back_inserter(reached),
                           [&](VariableId other) { return !has(reached, other); });
    }
  }
  return std::vector(found.begin(), found.end());
}

std::vector<FactId> Facts::substitutedInto(const std::vector<VariableId>& variables) const {
  std::vector<FactId> found;
  std::vector<VariableId> reached = variables;
  for (size_t next = 0; next < reached.size(); ++next) {
    const auto equation = substituted_.find(reached[next]);
    if (equation == substituted_.end()) continue;
    found.push_back(equation->second);
    std::ranges::copy_if(facts_[equation->second].variables, std::back_inserter(reached),
                         [&](VariableId other) { return !has(reached, other); });
  }
  return found;
}

}  // namespace pmetric

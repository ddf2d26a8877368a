#include "verify/symbolic/solver/prover.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "verify/symbolic/solver/search.hpp"

namespace pmetric {
namespace {

constexpr size_t mostFactsMinimised = 24;

/// Most statements are the same for a longer run, so the solver's fractions are scaled up until they are
/// whole.
std::optional<std::vector<double>> wholeInputs(const Query& query,
                                               const std::vector<std::string>& fractions) {
  const std::vector<Rational> values(fractions.begin(), fractions.end());
  mpz_class common = 1;
  for (const Rational& value : values) common = lcm(common, value.get_den());
  for (const Rational& scale : {Rational(1), Rational(common), Rational(10), Rational(1e3), Rational(1e6),
                                Rational(1e9), Rational(1e12)}) {
    std::vector<double> inputs;
    for (size_t at = 0; at < values.size(); ++at) {
      inputs.push_back(std::round(
          Rational(query.kinds[at] == Variable::Kind::Count ? values[at] * scale : values[at]).get_d()));
    }
    if (query.holdsAt(inputs)) return inputs;
  }
  return std::nullopt;
}

}  // namespace

NodeId Prover::withFacts(NodeId statement, const std::vector<FactId>& given) {
  for (const FactId id : given) statement = space.both(statement, facts[id].statement);
  return statement;
}

std::optional<Query> Prover::queryFor(NodeId statement) {
  const auto given = facts.restricting(space.variablesOf(statement));
  if (!given) return std::nullopt;
  return Query(space, withFacts(statement, *given));
}

std::optional<Point> Prover::sample(NodeId statement, size_t steps) {
  const auto query = queryFor(statement);
  if (!query) return std::nullopt;
  usual_.resize(space.variables().size());
  std::vector<double> start;
  start.reserve(query->variables.size());
  for (const VariableId variable : query->variables) start.push_back(usual_[variable]);
  const auto inputs = searchFor(*query, steps, start);
  return inputs ? std::optional(query->pointAt(*inputs)) : std::nullopt;
}

Solver::Answer Prover::ask(const Query& query, unsigned budget, bool wholeNumbers) {
  std::vector<std::string> names;
  names.reserve(query.variables.size());
  for (const VariableId variable : query.variables) names.push_back(space.variables()[variable].names[0]);
  return solver_.solve(query, budget, wholeNumbers, fmt::format("{} {}", topic, ++asked_), names);
}

Prover::Outcome Prover::solveGiven(NodeId statement, const std::vector<FactId>& given, unsigned budget) {
  Outcome outcome{Status::Impossible, {}, given};
  for (const Case& one : space.cases(withFacts(statement, given))) {
    if (space[one.node].is(0)) continue;
    const Query query(space, one.node);
    const Solver::Answer answer = ask(query, budget, false);
    if (answer.status == Status::Unknown && outcome.status != Status::Found)
      outcome = {Status::Unknown, {}, {}, answer.reason};
    if (answer.status != Status::Found) continue;
    auto inputs = wholeInputs(query, answer.values);
    if (const Solver::Answer whole = inputs ? Solver::Answer() : ask(query, Solver::briefly, true);
        whole.status == Status::Found) {
      inputs = wholeInputs(query, whole.values);
    }
    outcome = {
        Status::Found, {}, {}, "the solver's counts do not reproduce as whole numbers in perf's arithmetic"};
    if (!inputs) continue;
    outcome.point = query.pointAt(*inputs);
    for (const auto& [variable, value] : one.setting) (*outcome.point)[variable] = value ? 1 : 0;
    break;
  }
  return outcome;
}

Prover::Outcome Prover::solve(NodeId statement, unsigned budget) {
  const auto given = facts.restricting(space.variablesOf(statement));
  return given ? solveGiven(statement, *given, budget)
               : Outcome{Status::Unknown, {}, {}, std::string(Facts::refusal)};
}

Prover::Outcome Prover::find(NodeId statement, unsigned budget) {
  if (auto point = sample(statement)) return {Status::Found, std::move(point)};
  return solve(statement, budget);
}

Prover::Outcome Prover::findUsual(NodeId statement) {
  Outcome outcome = find(statement);
  if (outcome.point) startFrom(*outcome.point);
  return outcome;
}

void Prover::startFrom(const Point& point) {
  usual_.resize(space.variables().size());
  for (const auto& [variable, value] : point) usual_[variable] = value;
}

Point Prover::shrunk(NodeId statement, const Point& point) {
  const auto query = queryFor(statement);
  if (!query) return point;
  std::vector<double> inputs;
  inputs.reserve(query->variables.size());
  for (const VariableId variable : query->variables)
    inputs.push_back(point.contains(variable) ? point.at(variable) : 0);
  return query->pointAt(shrink(*query, std::move(inputs)));
}

std::vector<FactId> Prover::neededFacts(NodeId statement, std::vector<FactId> given, unsigned budget) {
  if (given.empty() || solveGiven(statement, {}, budget).status == Status::Impossible) return {};
  for (size_t at = given.size() <= mostFactsMinimised ? given.size() : 0; at-- > 0;) {
    std::vector<FactId> fewer = given;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(at));
    if (solveGiven(statement, fewer, budget).status == Status::Impossible) given = std::move(fewer);
  }
  return given;
}

}  // namespace pmetric

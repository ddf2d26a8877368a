#include "verify/symbolic/equivalence.hpp"

#include <algorithm>
#include <cmath>

#include "verify/symbolic/derived_facts.hpp"
#include "verify/symbolic/scaled_forms.hpp"
#include "verify/symbolic/workbench.hpp"

namespace pmetric {
namespace {

using Kind = Comparison::Kind;
using Status = Prover::Status;

/// perf 6.1 gives up on a zero denominator anywhere, even in an arm that is not taken.
NodeId failingOnAnyZero(Space& space, NodeId root) {
  for (const NodeId id : space.graph().reachable(root)) {
    if (space[id].op == Op::Divide)
      root = space.add(Op::Add, root,
                       space.add(Op::Divide, space.number(0),
                                 space.add(Op::If, space[id].right(), space.isDefined(space[id].right()),
                                           space.number(1))));
  }
  return root;
}

bool identicalInEveryCase(Prover& prover, NodeId a, NodeId b) {
  // min only serves to keep the two together while their switches are set.
  return std::ranges::all_of(prover.space.cases(prover.space.add(Op::Min, a, b)), [&](const Case& one) {
    return prover.algebra.identical(prover.space[one.node].left(), prover.space[one.node].right());
  });
}

}  // namespace

Equivalence::Equivalence(const std::vector<const Cpu*>& cpus, Solver& solver)
    : prover_(std::make_unique<Prover>(solver)),
      forms_(std::make_unique<ScaledForms>(prover_->space.graph())) {
  for (const Cpu* cpu : cpus) {
    for (NodeId id = 0; id < cpu->graph.nodes.size(); ++id) {
      if (isSymbol(cpu->graph[id].op)) prover_->space.import(*cpu, id);
    }
  }
  addLiteralRanges(*prover_);
  prover_->facts.finish();
}

Equivalence::~Equivalence() = default;

NodeId Equivalence::shownNode(const Shown& shown) {
  Space& space = prover_->space;
  NodeId node = space.import(*shown.cpu, shown.node);
  if (node != noNode && shown.cpu->perf->divisionByZeroFails) node = failingOnAnyZero(space, node);
  return node == noNode || shown.factor == 1 ? node
                                             : space.add(Op::Multiply, node, space.number(shown.factor));
}

Comparison Equivalence::compare(const Shown& a, const Shown& b) {
  Prover& prover = *prover_;
  Space& space = prover.space;
  const NodeId first = shownNode(a);
  const NodeId second = shownNode(b);
  if (first == noNode || second == noNode) return {.reason = std::string(Space::refusal)};
  if (first == second) return {Kind::Identical};
  if (forms_->formOf(first) == forms_->formOf(second)) return {Kind::Equivalent};

  const NodeId apart = space.add(Op::Subtract, first, second);
  const NodeId size = space.add(Op::Max, first, space.add(Op::Negate, first));
  // A difference that shows is preferred to one in the last digits, or one that needs a zero count.
  const NodeId margin = space.add(Op::Multiply, size, space.number(0.001));
  NodeId breach = space.either(space.add(Op::Greater, apart, margin),
                               space.add(Op::Less, apart, space.add(Op::Negate, margin)));
  Prover::Outcome outcome{Status::Found, prover.sample(breach, 12)};
  if (!outcome.point && identicalInEveryCase(prover, first, second)) return {Kind::Equivalent};
  if (!outcome.point) outcome.point = prover.sample(breach);
  if (!outcome.point) {
    breach = space.either(space.add(Op::Xor, space.isDefined(first), space.isDefined(second)),
                          space.differ(first, second));
    outcome = prover.find(breach);
  }
  if (outcome.status == Status::Impossible) return {Kind::Equivalent};
  if (!outcome.point) return {.reason = outcome.reason};
  const Point point = prover.shrunk(breach, *outcome.point);
  Comparison comparison{.kind = Kind::Different,
                        .first = valueAt(space, first, point),
                        .second = valueAt(space, second, point)};
  addToWitness(comparison.firstCounts, space, *a.cpu, {a.node}, point);
  addToWitness(comparison.secondCounts, space, *b.cpu, {b.node}, point);
  return comparison;
}

double Equivalence::fingerprint(const Shown& shown) {
  const NodeId node = shownNode(shown);
  if (node == noNode) return NAN;
  Point point;
  for (const VariableId id : prover_->space.variablesOf(node)) {
    const bool isSwitch = prover_->space.variables()[id].kind == Variable::Kind::Switch;
    point[id] = isSwitch ? 1 : 1000 + static_cast<double>((id + 1) * 2654435761U % 8191);
  }
  return valueAt(prover_->space, node, point);
}

uint32_t Equivalence::identityOf(const Cpu& cpu, NodeId leaf) {
  return prover_->space.import(cpu, leaf);
}

}  // namespace pmetric

// Each shortcut is tested against Z3 on random formulas, and Z3's encoding against the evaluator.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/random_formula.hpp"
#include "tests/support/toy.hpp"
#include "verify/symbolic/equivalence.hpp"
#include "verify/symbolic/solver/prover.hpp"
#include "verify/symbolic/solver/signs.hpp"
#include "verify/symbolic/verify.hpp"

namespace pmetric::test {
namespace {

using Status = Prover::Status;
using Kind = Comparison::Kind;

class RandomSpace : public testing::Test {
 protected:
  RandomSpace() {
    for (const char* name : {"a", "b", "c", "d"})
      leaves[name] = space.addVariable(Variable::Kind::Count, name);
    prover.facts.add(space.add(Op::LessEqual, leaves["a"], leaves["b"]), "the test");
    prover.facts.finish();
  }

  NodeId formula(int depth) {
    const Syntax syntax = parse(text = random.next(depth), Dialect::RunTime, newestPerf());
    std::vector<NodeId> copies;
    for (const Node& node : syntax.nodes) {
      const auto operand = [&](size_t at) { return at < arity(node.op) ? copies[node.operands[at]] : 0; };
      copies.push_back(node.op == Op::Number ? space.number(node.number)
                       : node.op == Op::Name ? leaves[syntax.symbols[node.symbol].name]
                                             : space.add(node.op, operand(0), operand(1), operand(2)));
    }
    return copies.back();
  }

  Solver solver;
  Prover prover{solver};
  Space& space = prover.space;
  RandomFormulas random{7};
  std::map<std::string, NodeId> leaves;
  std::string text;
};

TEST_F(RandomSpace, TheEncodingGivesTheEvaluatorsValue) {
  for (int round = 0; round < 150; ++round) {
    const NodeId value = formula(3);
    Point point;
    NodeId pinned = space.number(1);
    for (const auto& [name, leaf] : leaves) {
      const double count = point[space[leaf].symbol] = random.pick<double>({0, 0, 1, 2, 4});
      pinned = space.both(pinned, space.compare(leaf, Op::Equal, count));
    }
    const double expected = valueAt(space, value, point);
    const NodeId agrees = std::isnan(expected)
                              ? space.negation(space.isDefined(value))
                              : space.both(space.compare(value, Op::Less, expected + 1e-6),
                                           space.compare(value, Op::Greater, expected - 1e-6));
    const Prover::Outcome outcome = prover.solveGiven(space.both(pinned, agrees), {}, Solver::thoroughly);
    ASSERT_EQ(outcome.status, Status::Found) << text;
    ASSERT_TRUE(outcome.point) << "exact arithmetic disagrees on " << text;
  }
}

TEST_F(RandomSpace, WhatAlgebraDerivesZ3CannotBreak) {
  random.operators.insert(random.operators.end(), {"/", "/", "-", "max", "min"});
  Signs signs(space, prover.algebra, prover.facts, false);
  Relations relations(space, prover.facts);
  int confirmed = 0;
  for (int round = 0; round < 250; ++round) {
    const NodeId value = formula(3);
    for (const bool upper : {false, true}) {
      signs.renewBudget();
      const Signs::Result derivation = upper ? signs.atMost(value, 1) : signs.notNegative(value);
      if (!derivation) continue;
      NodeId breach = space.compare(value, upper ? Op::Greater : Op::Less, upper ? 1 : 0);
      for (const FactorId id : derivation->relations)
        breach = space.both(breach, relations.statement(prover.algebra.factor(id), Op::LessEqual));
      const Status status =
          prover.solveGiven(breach, {derivation->facts.begin(), derivation->facts.end()}, Solver::briefly)
              .status;
      ASSERT_NE(status, Status::Found) << text << (upper ? " <= 1" : " >= 0");
      confirmed += status == Status::Impossible ? 1 : 0;
    }
  }
  EXPECT_GT(confirmed, 200);
}

TEST_F(RandomSpace, WhatAlgebraCallsIdenticalZ3CannotTellApart) {
  random.leaves = {"a", "b", "1"};
  random.operators = {"+", "-", "*", "/", "/", "max", "d_ratio"};
  std::vector<NodeId> earlier;
  int confirmed = 0;
  for (int round = 0; round < 800 && confirmed < 150; ++round) {
    const NodeId value = formula(2);
    const auto twin = std::ranges::find_if(
        earlier, [&](NodeId other) { return other != value && prover.algebra.identical(other, value); });
    if (std::ranges::find(earlier, value) != earlier.end()) continue;
    if (twin == earlier.end()) {
      earlier.push_back(value);
      continue;
    }
    const NodeId apart = space.either(space.add(Op::Xor, space.isDefined(value), space.isDefined(*twin)),
                                      space.differ(value, *twin));
    ASSERT_EQ(prover.solveGiven(apart, {}, Solver::thoroughly).status, Status::Impossible)
        << text << " and " << space.print(*twin);
    ++confirmed;
  }
  EXPECT_GT(confirmed, 50);
}

TEST_F(RandomSpace, WhatSearchFindsZ3FindsToo) {
  for (int round = 0; round < 100; ++round) {
    const NodeId statement = space.add(Op::Greater, formula(2), formula(2));
    const auto point = prover.sample(statement, 200);
    if (!point) continue;
    ASSERT_NE(prover.solve(statement).status, Status::Impossible) << space.print(statement);
    ASSERT_EQ(valueAt(space, statement, prover.shrunk(statement, *point)), 1) << space.print(statement);
  }
}

TEST(Property, WhatDegreesProveZ3CannotBreak) {
  RandomFormulas random(11);
  random.operators = {"+", "-", "*", "/", "/", "<", "&", "min", "max", "d_ratio", "if"};
  std::vector<std::string> metrics;
  for (int round = 0; round < 300; ++round)
    metrics.push_back(metric(fmt::format("m{}", round), random.next(3)));
  const Tree tree = load(toy(metrics));
  const Cpu& cpu = tree.cpus[0];
  Solver solver;
  Prover prover(solver);
  Space& space = prover.space;
  const NodeId factor = space.addVariable(Variable::Kind::Average, "k");
  int confirmed = 0;
  for (const Metric& one : cpu.metrics) {
    const Dimension dimension =
        one.expr.sound() ? cpu.dimensions[one.expr.root()] : Dimension{.mixedDegree = true};
    if (dimension.mixedDegree || dimension.guarded || dimension.constant ||
        (dimension.degree != 0 && dimension.degree != 1))
      continue;
    const NodeId value = space.import(cpu, one.expr.root());
    const NodeId longer = space.rewrite(value, [&](NodeId id, const Node& node) {
      return node.op == Op::Name ? space.add(Op::Multiply, factor, id) : noNode;
    });
    const NodeId breach =
        space.differ(longer, dimension.degree == 0 ? value : space.add(Op::Multiply, factor, value));
    ASSERT_NE(
        prover.solveGiven(space.both(space.compare(factor, Op::Greater, 0), breach), {}, Solver::briefly)
            .status,
        Status::Found)
        << one.expr.syntax->text;
    ++confirmed;
  }
  EXPECT_GT(confirmed, 40);
}

Kind compared(const std::string& first, const std::string& second, const char* firstScale = "",
              const char* perf = "7.0") {
  const Tree tree = load(toy({metric("x", first, {{"ScaleUnit", firstScale}}), metric("y", second)}), perf);
  const Cpu& cpu = tree.cpus[0];
  Solver solver;
  return Equivalence({&cpu}, solver)
      .compare(Shown::of(cpu, cpu.metrics[0]), Shown::of(cpu, cpu.metrics[1]))
      .kind;
}

TEST(Equivalence, IsAboutTheValueShown) {
  EXPECT_EQ(compared("(a) / cpu@event\\=2@", "A / b"), Kind::Identical);
  EXPECT_EQ(compared("a / (a + b)", "1 - b / (b + a)"), Kind::Equivalent);
  EXPECT_EQ(compared("a / b", "100 * a / b", "100%"), Kind::Equivalent);
  EXPECT_EQ(compared("0.1 * a + 0.2 * a", "0.3 * a"), Kind::Equivalent);
  EXPECT_EQ(compared("a / 2 if #smt_on else a", "a / (1 + #smt_on)"), Kind::Equivalent);
  EXPECT_EQ(compared("max(a, b)", "a + b - min(a, b)"), Kind::Equivalent);
  EXPECT_EQ(compared("a * #num_cores / #num_cores", "a"), Kind::Equivalent);
  EXPECT_EQ(compared("a * 0.000061", "a * 64 / 1048576"), Kind::Different);
}

TEST(Equivalence, IncludesWhereAValueIsUndefinedAndAssumesNoFact) {
  EXPECT_EQ(compared("a / b", "d_ratio(a, b)"), Kind::Different);
  EXPECT_EQ(compared("1 / (a / b)", "b / a"), Kind::Different);
  EXPECT_EQ(compared("max(a / b, 0)", "max(0, a / b)"), Kind::Different);
  EXPECT_EQ(compared("min(a:k, a)", "a:k"), Kind::Different);
  EXPECT_EQ(compared("a / b if b > 0 else 0", "d_ratio(a, b)"), Kind::Equivalent);
  EXPECT_EQ(compared("a / b if b > 0 else 0", "d_ratio(a, b)", "", "6.1"), Kind::Different);
}

}  // namespace
}  // namespace pmetric::test

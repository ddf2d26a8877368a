#include "grammar/evaluate.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "grammar/graph.hpp"
#include "grammar/print.hpp"
#include "grammar/requested.hpp"
#include "grammar/syntax.hpp"
#include "tests/support/random_formula.hpp"

namespace pmetric {
namespace {

using Values = std::map<std::string, double>;
using test::sameValue;

/// Nothing if perf gives the formula up.
std::optional<double> valueOf(const Expression& formula, NodeId root, const Values& known,
                              const PerfVersion& perf = newestPerf()) {
  std::vector<double> inputs;
  for (const Symbol& symbol : formula.symbols)
    inputs.push_back(known.contains(symbol.name) ? known.at(symbol.name) : NAN);
  std::vector<double> values;
  return evaluate(formula, inputs, perf, values) ? std::nullopt : std::optional(values[root]);
}

std::string shown(const std::string& text, std::string_view perf = "6.12") {
  const Syntax syntax = parse(text, Dialect::RunTime, perfNamed(perf));
  const auto value = valueOf(syntax, syntax.root(), {{"a", 7}, {"b", 3}, {"z", 0}}, perfNamed(perf));
  return !value ? "fails" : std::isnan(*value) ? "nan" : fmt::format("{}", *value);
}

std::string requested(const std::string& text, std::string_view perf = "6.12") {
  const Syntax syntax = parse(text, Dialect::RunTime, perfNamed(perf));
  const Requests requests =
      requestedSymbols(syntax, std::vector<double>(syntax.symbols.size(), 1), perfNamed(perf));
  std::string names;
  for (SymbolId id = 0; id < syntax.symbols.size(); ++id) {
    if (requests.needed[id] && syntax.symbols[id].op == Op::Name) names += syntax.symbols[id].name;
  }
  return names;
}

Values randomValues(test::RandomFormulas& random) {
  Values values;
  for (const char* name : {"a", "b", "c", "d"})
    values[name] = random.pick<double>({0, 0, 1, 2, 3, 0.25, 1000});
  return values;
}

TEST(Evaluate, FollowsPerfOnUndefinedValues) {
  EXPECT_EQ(shown("a / z"), "nan");
  EXPECT_EQ(shown("a / z if z else 1"), "1");
  EXPECT_EQ(shown("d_ratio(missing, z)"), "0");
  EXPECT_EQ(shown("max(a / z, 0)"), "0");
  EXPECT_EQ(shown("max(0, a / z)"), "nan");
  EXPECT_EQ(shown("a if a / z else b"), "7");
  EXPECT_EQ(shown("a / z > 1"), "nan");
  EXPECT_EQ(shown("a / z | 1"), "1");
  EXPECT_EQ(shown("a / z & b"), "nan");
  EXPECT_EQ(shown("1 if b else a % z"), "fails");
  EXPECT_EQ(shown("a % 0.5"), "fails");
  EXPECT_EQ(shown("-a % b"), "-1");
}

TEST(Evaluate, Perf61HasOtherRules) {
  EXPECT_EQ(shown("a / z if z else 1", "6.1"), "fails");
  EXPECT_EQ(shown("5 & 2", "6.1"), "0");
  EXPECT_EQ(shown("5 & 2"), "1");
  EXPECT_EQ(shown("missing < 1", "6.1"), "0");
}

TEST(Requested, LeavesOutWhatPerfFolds) {
  EXPECT_EQ(requested("a if #smt_on else b"), "a");
  EXPECT_EQ(requested("a if c else b"), "acb");
  EXPECT_EQ(requested("4 if c else 2 + 2"), "");
  EXPECT_EQ(requested("a if min(0, 1) else b"), "ab");
  EXPECT_EQ(requested("a * 0 + d_ratio(b, 0) + c / 0"), "a");
  EXPECT_EQ(requested("(a & 0) + (b | 1) + (c | 0)"), "c");
  EXPECT_EQ(requested("a & 0", "6.1"), "a");
}

TEST(Print, AvoidsWhatTheBuildSpoils) {
  const auto printed = [](const std::string& text) {
    const Syntax syntax = parse(text, Dialect::RunTime, newestPerf());
    return print(syntax, syntax.root());
  };
  EXPECT_EQ(printed("a>1&b>1"), "(a > 1) & (b > 1)");
  EXPECT_EQ(printed("((a))*6.1e-5/1000000000"), "a * 0.000061 / 1e9");
  EXPECT_EQ(printed("a - (b - c) * -d"), "a - (b - c) * (0 - d)");
  EXPECT_EQ(printed("slots * 0 + max(topdown\\-retiring,0)"), "0 * slots + max(topdown\\-retiring, 0)");
}

TEST(Property, PrintedFormulasPassBothParsersAndKeepTheirValue) {
  test::RandomFormulas random(1);
  random.operators.emplace_back("%");
  for (int round = 0; round < 3000; ++round) {
    const Syntax original = parse(random.next(4), Dialect::RunTime, newestPerf());
    ASSERT_FALSE(original.error) << original.text;
    const std::string text = print(original, original.root());
    for (const Dialect dialect : {Dialect::MetricExpr, Dialect::RunTime}) {
      const Syntax again = parse(text, dialect, perfNamed("6.12"));
      ASSERT_TRUE(!again.error && again.repairs.empty()) << original.text << " -> " << text;
      ASSERT_EQ(print(again, again.root()), text) << original.text;
      const Values values = randomValues(random);
      const auto before = valueOf(original, original.root(), values);
      ASSERT_TRUE(!before || sameValue(*before, valueOf(again, again.root(), values).value_or(-99)))
          << original.text << " -> " << text;
    }
  }
}

TEST(Property, EventsThatAreNotRequestedDoNotAffectTheValue) {
  test::RandomFormulas random(2);
  for (int round = 0; round < 3000; ++round) {
    const Syntax syntax = parse(random.next(4), Dialect::RunTime, newestPerf());
    const Requests requests =
        requestedSymbols(syntax, std::vector<double>(syntax.symbols.size()), newestPerf());
    const Values all = randomValues(random);
    Values some;
    for (SymbolId id = 0; id < syntax.symbols.size(); ++id) {
      if (requests.needed[id]) some.insert(*all.find(syntax.symbols[id].name));
    }
    ASSERT_TRUE(sameValue(*valueOf(syntax, syntax.root(), all), *valueOf(syntax, syntax.root(), some)))
        << syntax.text;
  }
}

TEST(Property, AGraphSharesSubtreesAndKeepsTheValue) {
  test::RandomFormulas random(3);
  for (int round = 0; round < 1000; ++round) {
    const Syntax syntax = parse(random.next(4), Dialect::RunTime, newestPerf());
    Graph graph;
    std::vector<NodeId> leaves;
    for (const Symbol& symbol : syntax.symbols) leaves.push_back(graph.addSymbol(symbol));
    const NodeId root = graph.insert(syntax, leaves).back();
    ASSERT_EQ(graph.insert(syntax, leaves).back(), root);
    const Values values = randomValues(random);
    ASSERT_TRUE(sameValue(*valueOf(syntax, syntax.root(), values), *valueOf(graph, root, values)))
        << syntax.text;
  }
}

}  // namespace
}  // namespace pmetric

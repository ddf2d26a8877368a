#include "grammar/syntax.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "grammar/nearest.hpp"
#include "grammar/print.hpp"

namespace pmetric {
namespace {

/// "rule: the text at fault", or "fine".
std::string verdict(const std::string& text, Dialect dialect = Dialect::MetricExpr,
                    std::string_view perf = "6.12") {
  const Syntax syntax = parse(text, dialect, perfNamed(perf));
  if (!syntax.error && syntax.repairs.empty()) return "fine";
  const FormulaProblem& problem = syntax.error ? *syntax.error : syntax.repairs.front();
  return fmt::format("{}: {}", ruleFor(problem.kind), problem.span.of(text));
}

std::string reprinted(const std::string& text, Dialect dialect = Dialect::MetricExpr,
                      std::string_view perf = "6.12") {
  const Syntax syntax = parse(text, dialect, perfNamed(perf));
  return syntax.error ? syntax.error->message : print(syntax, syntax.root());
}

std::string repeated(const std::string& text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(Syntax, PointsAtTheTokenThatIsWrong) {
  EXPECT_EQ(verdict("(a + b"), "syntax-error: (");
  EXPECT_EQ(verdict("a + b)"), "syntax-error: )");
  EXPECT_EQ(verdict("a +"), "syntax-error: +");
  EXPECT_EQ(verdict("a && b"), "syntax-error: &&");
  EXPECT_EQ(verdict("a b"), "syntax-error: b");
  EXPECT_EQ(verdict("min(a, b, c)"), "syntax-error: ,");
  EXPECT_EQ(verdict("a * 1e999"), "syntax-error: 1e999");
  EXPECT_EQ(verdict(" "), "syntax-error: ");
  EXPECT_EQ(reprinted("abs(a)"), "'abs' is not a function");
}

TEST(Syntax, ReportsDroppedCharacters) {
  EXPECT_EQ(verdict("a >= 7"), "dropped-character: >=");
  EXPECT_EQ(verdict("[a + b] * c"), "dropped-character: [");
  EXPECT_EQ(verdict("a * −1"), "dropped-character: −");
  EXPECT_EQ(verdict("a\\\\-b"), "dropped-character: \\");
  EXPECT_EQ(verdict("a\xff"), "dropped-character: \xff");
  EXPECT_EQ(verdict("a >= 7 & b == 1", Dialect::Claim), "fine");
}

TEST(Syntax, KeepsSpansAndUnescapedNames) {
  const Syntax syntax = parse("2 * (cpu@a\\,cmask\\=1@ + #SMT_on)", Dialect::MetricExpr, newestPerf());
  EXPECT_EQ(syntax.textOf(syntax[syntax.root()].right()), "(cpu@a\\,cmask\\=1@ + #SMT_on)");
  EXPECT_EQ(syntax.symbols[0].name, "cpu@a,cmask=1@");
  EXPECT_EQ(syntax.symbols[1].op, Op::Literal);
}

TEST(BuildStep, Rejects) {
  EXPECT_EQ(verdict("a * -b"), "build-rejects: -");
  EXPECT_EQ(verdict("a * -2"), "fine");
  EXPECT_EQ(verdict("a * 6.1e-5"), "build-rejects: 6.1e-5");
  EXPECT_EQ(verdict("a * 6.1e-5", Dialect::MetricExpr, "7.0"), "fine");
  EXPECT_EQ(verdict("007"), "build-rejects: 007");
  EXPECT_EQ(verdict("7 % a"), "build-rejects: %");
  EXPECT_EQ(verdict("a % 7"), "fine");
  EXPECT_EQ(verdict("min(1, 2)"), "build-rejects: min(1, 2)");
  EXPECT_EQ(verdict("d_ratio(6, 0)"), "fine");
  EXPECT_EQ(verdict("a * (2 + 0 * a)"), "build-rejects: 2 + 0 * a");
  EXPECT_EQ(verdict("4k_walks + 1"), "build-rejects: 4k_walks");
  EXPECT_EQ(verdict("a>(b)"), "build-rejects: >");
  EXPECT_EQ(verdict("1e3<a"), "build-rejects: <");
  EXPECT_EQ(verdict("a +\nb"), "build-rejects: \n");
  EXPECT_EQ(verdict("(a +\n b)"), "fine");
  EXPECT_EQ(verdict("a" + repeated(" + a", 600)), "build-rejects: +");
  EXPECT_EQ(verdict("a" + repeated(" + a", 400)), "fine");
}

TEST(BuildStep, Changes) {
  EXPECT_EQ(verdict("a > 1 & b > 1"), "build-changes: &");
  EXPECT_EQ(verdict("(a > 1) & (b > 1)"), "fine");
  EXPECT_EQ(verdict("a>1 & b>1"), "fine");
  EXPECT_EQ(verdict("1 < a < 3"), "build-changes: <");
  EXPECT_EQ(verdict("(a>b) * c"), "build-changes: >");
  EXPECT_EQ(verdict("(a > b) * c"), "fine");
  EXPECT_EQ(verdict("7 < a&b"), "build-changes: &");
  EXPECT_EQ(verdict("5 & 2"), "build-changes: 5 & 2");
  EXPECT_EQ(verdict("a | 0"), "build-changes: |");
  EXPECT_EQ(verdict("b if a | 0 else c"), "fine");
  EXPECT_EQ(verdict("a + slots * 0"), "build-changes: slots");
  EXPECT_EQ(verdict("a + 0 * slots"), "fine");
}

TEST(BuildStep, OnlyAMetricExprPassesThroughIt) {
  EXPECT_EQ(verdict("-a > 1 & b > 1e-3", Dialect::RunTime), "fine");
  EXPECT_EQ(verdict("-a > 1 & b > 1e-3", Dialect::MetricExpr, "6.1"), "fine");
}

TEST(BuildStep, ARepairIsANoteThereAndAnErrorElsewhere) {
  for (const std::string text :
       {"cpu@cmask=1@", "#num_cpus-1", "min(a if b else c, d)", "a / 2 ** 10", "a / (1 << 10)"}) {
    EXPECT_THAT(verdict(text), testing::StartsWith("build-repairs")) << text;
    EXPECT_TRUE(parse(text, Dialect::RunTime, newestPerf()).error) << text;
    EXPECT_TRUE(parse(text, Dialect::MetricExpr, perfNamed("6.1")).error) << text;
  }
  EXPECT_EQ(reprinted("cpu@cmask=1@ * #num_cpus-1"), "cpu@cmask\\=1@ * #num_cpus - 1");
  EXPECT_EQ(reprinted("a / 2 ** (5 + 5) + b"), "a / 1024 + b");
  EXPECT_EQ(verdict("a ** 2"), "syntax-error: **");
}

TEST(Syntax, ReleasesDiffer) {
  EXPECT_EQ(verdict("has_event(a)", Dialect::MetricExpr, "6.1"), "syntax-error: has_event");
  EXPECT_EQ(reprinted("a * 1e+3", Dialect::MetricExpr, "7.0"), "a * 1000");
  EXPECT_EQ(reprinted("a * 1e+3", Dialect::RunTime, "7.0"), "a * 1e + 3");
  EXPECT_EQ(reprinted("l1e+3", Dialect::MetricExpr, "7.0"), "l1e + 3");
  EXPECT_EQ(perfOfKernel(6, 6).name, "6.12");
  EXPECT_EQ(perfOfKernel(6, 13).name, "7.0");
  EXPECT_EQ(perfOfKernel(5, 15).name, "6.1");
}

TEST(Syntax, RefusesExtremesWithoutRunningOutOfStack) {
  EXPECT_EQ(verdict(repeated("(", 150) + "a" + repeated(")", 150)), "fine");
  for (const std::string part : {"(", "-", "-(", "a if b else ", "min(a, ", "2 ** "}) {
    EXPECT_THAT(reprinted(repeated(part, 20'000) + "a"), testing::HasSubstr("nests deeper")) << part;
  }
  EXPECT_THAT(reprinted(repeated("a + ", 100'000) + "a"), testing::HasSubstr("longer than"));
  const std::string sum = repeated("a + ", 50'000) + "a";
  EXPECT_EQ(reprinted(sum, Dialect::RunTime), sum);
}

TEST(Nearest, OffersOnlyWhatIsClose) {
  EXPECT_EQ(Nearest("CPU_CYCLE").offerWords("BUS_CYCLES CPU_CYCLES").name(), "CPU_CYCLES");
  EXPECT_EQ(Nearest("mrs").offerWords("msr power").name(), "msr");
  EXPECT_EQ(Nearest("Threshold").offerWords("MetricName MetricThreshold").name(), "MetricThreshold");
  EXPECT_EQ(Nearest("PEBS").offerWords("cycles cs").name(), "");
}

}  // namespace
}  // namespace pmetric

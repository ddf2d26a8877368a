#include <gmock/gmock.h>

#include "tests/support/toy.hpp"
#include "verify/symbolic/verify.hpp"

namespace pmetric::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const Keys percent{{"ScaleUnit", "100%"}};

Keys share(const std::string& groups) {
  return {{"ScaleUnit", "100%"}, {"MetricGroup", groups}};
}

/// The verdict on a property of the metric m, with its assumptions; '*' marks those that restate it.
std::string verdictIn(const Files& files, std::string_view property) {
  Tree tree = load(files);
  for (const Result& result : verify(tree, {}).results) {
    if (result.metric != "m" || result.property != property) continue;
    std::string text = fmt::format("{}{}", nameOf(result.verdict), result.restatesClaim ? "*" : "");
    for (const Result::Assumption& assumption : result.assumptions)
      text += "; " + assumption.text + (assumption.when.empty() ? "" : " @ " + assumption.when);
    return text;
  }
  return "none";
}

std::string verdict(std::string_view property, const std::string& formula, const Keys& keys = {}) {
  return verdictIn(toy({metric("m", formula, keys)}), property);
}

TEST(RunLength, FollowsTheUnit) {
  EXPECT_EQ(verdict("run-length", "a / b", percent), "proved");
  EXPECT_EQ(verdict("run-length", "a * c / b", percent), "refuted");
  EXPECT_EQ(verdict("run-length", "a + b"), "proved");
  EXPECT_EQ(verdict("run-length", "64 * a", {{"ScaleUnit", "1e-6MB"}}), "proved");
  EXPECT_EQ(verdict("run-length", "64 * a", {{"ScaleUnit", "1e-6MB/s"}}), "refuted");
  EXPECT_EQ(verdict("run-length", "1e9 * a / b / c"), "refuted");
  EXPECT_EQ(verdict("run-length", "1e9 * a / b / c * duration_time", {{"ScaleUnit", "1ns"}}), "proved");
  EXPECT_EQ(verdict("run-length", "a - b / c"), "refuted");
  EXPECT_EQ(verdict("run-length", "1 - a"), "refuted");
  EXPECT_EQ(verdict("run-length", "a / 2 if #smt_on else a / b", percent), "refuted");
}

TEST(RunLength, LatenciesGuardsAndDeadTermsAreNoFaults) {
  EXPECT_EQ(verdict("run-length", "a * a:R / b", percent), "proved");
  EXPECT_EQ(verdict("run-length", "a / (1 + b)", percent), "conditional*");
  EXPECT_EQ(verdict("run-length", "a / b + 0 * slots", percent), "proved");
  EXPECT_EQ(verdict("run-length", "a / b + (c - c)", percent), "proved");
  EXPECT_EQ(verdict("run-length", "a / b if c > 0 else 0", percent), "proved");
}

TEST(RunLength, TheWitnessIsSmallAndReplayed) {
  Tree tree = load(toy({metric("m", "a * c / b", percent)}));
  const Finding finding = verify(tree, {}).findings.at(0);
  EXPECT_EQ(finding.evidence, "with a = 1, b = 1, c = 1 it is 100%");
  EXPECT_THAT(finding.advice, testing::StartsWith("a run twice as long gives 200%"));
}

TEST(Scale, TermsMustShareOne) {
  const auto with = [](const char* formula) {
    return verdictIn(toy({metric("p", "100 * a / b", {{"ScaleUnit", "1%"}}), metric("m", formula, percent)}),
                     "scale");
  };
  EXPECT_EQ(with("p - c / b"), "refuted");
  EXPECT_EQ(with("max(p, c / b)"), "refuted");
  EXPECT_EQ(with("p"), "refuted");
  EXPECT_EQ(with("p / 100 - c / b"), "proved");
  EXPECT_EQ(with("c / b if p > 5 else 0"), "proved");
}

TEST(NotConstant, NeedsTwoValues) {
  EXPECT_EQ(verdict("not-constant", "(a + b) / (b + a)"), "refuted");
  EXPECT_EQ(verdict("not-constant", "a / cpu@event\\=1@"), "refuted");
  EXPECT_EQ(verdict("not-constant", "a / c + b / c - (a + b) / c"), "refuted")
      << "rounding is no second value";
  EXPECT_EQ(verdict("not-constant", "min(a, 0)"), "refuted");
  EXPECT_EQ(verdict("not-constant", "a / (a / 2) if #smt_on else 1"), "refuted")
      << "the counts change nothing";
  EXPECT_EQ(verdict("not-constant", "a / b if #smt_on else 1"), "proved");
  EXPECT_EQ(verdict("not-constant", "a / (b - b)"), "refuted");
  EXPECT_EQ(verdict("not-constant", "max(a - 1000 * b, 0)"), "proved");
  EXPECT_EQ(verdict("not-constant", "#num_cpus"), "none");
  const Files selfCheck =
      toy({metric("m", "a / cpu@event\\=1@", {{"MetricThreshold", "m > 1.1 | m < 0.9"}})});
  EXPECT_THAT(verifyLabels(selfCheck), IsEmpty());
  EXPECT_THAT(verifyLabels(selfCheck, Severity::Note), ElementsAre("constant-metric m"));
}

TEST(Arms, EachMustBeTaken) {
  EXPECT_EQ(verdict("arms-taken", "a if #smt_on else b"), "proved");
  EXPECT_EQ(verdict("arms-taken", "a if b < 0 else c"), "refuted");
  EXPECT_EQ(verdict("arms-taken", "a if #num_cpus > 0 else c"), "refuted");
  EXPECT_THAT(verifyLabels(toy({metric("m", "a if #smt_on else (b if #smt_on else c)")})),
              ElementsAre("dead-arm m"));
  EXPECT_THAT(verifyLabels(toy({metric("m", "a / (b if #smt_on else c) if #smt_on else a / c")})), IsEmpty())
      << "an expanded macro";
}

TEST(Threshold, MustGoBothWays) {
  const auto with = [](const char* threshold) {
    return verdict("threshold", "a / b", {{"ScaleUnit", "100%"}, {"MetricThreshold", threshold}});
  };
  EXPECT_EQ(with("m > 0.1 & m < 0.2"), "proved");
  EXPECT_EQ(with("m > 1"), "refuted");
  EXPECT_EQ(with("m > 0.2 & m < 0.1"), "refuted");
  EXPECT_EQ(with("m > 0.1 | m < 0.2"), "refuted");
  EXPECT_EQ(with("m < 0.1 | m > 70"), "refuted");
  EXPECT_EQ(verdict("threshold", "a / b", {{"MetricThreshold", "m > 10"}}), "proved");
}

TEST(Range, WorksOutTheRelations) {
  EXPECT_EQ(verdict("range", "a / (a + b)", percent), "proved");
  EXPECT_EQ(verdict("range", "a:k / a", percent), "proved");
  EXPECT_EQ(verdict("range", "min(1, max(a - b, 0) / c)", percent), "proved");
  EXPECT_EQ(verdict("range", "a / b", percent), "conditional; a <= b");
  EXPECT_EQ(verdict("range", "100 * a / (4 * b)", {{"ScaleUnit", "1%"}}), "conditional; a <= 4 * b");
  EXPECT_EQ(verdict("range", "a - b"), "conditional; b <= a");
  EXPECT_EQ(verdict("range", "1 - a / c - b / c", percent), "conditional; a + b <= c");
  EXPECT_EQ(verdict("range", "a / b * d_ratio(c, d)", percent), "conditional; c <= d; a <= b");
  EXPECT_EQ(verdict("range", "a / (b if #smt_on else a + c)", percent), "conditional; a <= b @ #smt_on = 1");
  EXPECT_EQ(verdict("range", "14 * a / b", percent), "conditional*; 14 * a <= b");
  EXPECT_EQ(verdict("range", "a / b + c / d", percent), "conditional*; m <= 1");
}

TEST(Range, IsRefutedWhereNoRelationSavesIt) {
  EXPECT_EQ(verdict("range", "100 * a / b", percent), "refuted") << "a relation may not absorb the factor";
  EXPECT_EQ(verdict("range", "a * a / b", percent), "refuted") << "nor depend on the length of the run";
  EXPECT_EQ(verdict("range", "1 + a / b", percent), "refuted") << "nor need a count to be zero";
  EXPECT_EQ(verdict("range", "a - (a + b)"), "refuted");
  EXPECT_EQ(verdict("range", "a / a:k", percent), "refuted") << "nor go against a fact";
  EXPECT_EQ(verdictIn(armToy({metric("m", "L1D_CACHE / L1D_CACHE_REFILL", percent)}), "range"), "refuted");
  EXPECT_EQ(verdictIn(armToy({metric("m", "L1D_CACHE_REFILL / L1D_CACHE", percent)}), "range"), "proved");
}

TEST(Topdown, LevelOneAddsUp) {
  const auto with = [](const char* last) {
    return verdictIn(
        toy({metric("m", "a / (4 * d)", share("TopdownL1")), metric("n", "b / (4 * d)", share("TopdownL1")),
             metric("o", last, share("TopdownL1")), metric("ipc", "a / d", {{"MetricGroup", "TopdownL1"}})}),
        "topdown-sum");
  };
  EXPECT_EQ(with("1 - m - n"), "proved");
  EXPECT_EQ(with("max(1 - m - n, 0)"), "conditional; a + b <= 4 * d");
  EXPECT_EQ(with("d_ratio(c, 4 * d)"), "conditional; 4 * d == a + b + c");
  EXPECT_EQ(with("1 - m"), "refuted");
  const Keys level{{"ScaleUnit", "100%"}, {"MetricGroup", "PipelineL1"}};
  EXPECT_EQ(verdictIn(armToy({metric("m", "STALL_SLOT_FRONTEND / (8 * CPU_CYCLES)", level),
                              metric("n", "STALL_SLOT_BACKEND / (#slots * CPU_CYCLES)", level),
                              metric("o", "1 - STALL_SLOT / (#slots * CPU_CYCLES)", level)}),
                      "topdown-sum"),
            "conditional; #slots == 8");
}

TEST(Topdown, ASumMayNeedBothAWidthAndARelation) {
  std::vector<std::string> entries{metric("m", "a / (8 * d)", share("TopdownL1")),
                                   metric("n", "b / (#slots * d) * (1 - e / f)", share("TopdownL1")),
                                   metric("o", "1 - c / (8 * d) + b / (8 * d) * e / f", share("TopdownL1"))};
  for (const std::string name : {"a", "b", "c", "d", "e", "f"}) entries.push_back(event(name, "0x" + name));
  EXPECT_EQ(verdictIn(armToy(entries), "topdown-sum"), "conditional; c == a + b; #slots == 8");
}

TEST(Topdown, ChildrenAddUpButEstimatesNeedNot) {
  const auto with = [](const char* level, const char* last) {
    return verdictIn(toy({metric("m", "a / d", share(level)), metric("x", "m * b / c", share("m_group")),
                          metric("y", last, share("m_group"))}),
                     "topdown-children");
  };
  EXPECT_EQ(with("TopdownL1", "m - x"), "proved");
  EXPECT_EQ(with("TopdownL1", "m + x"), "refuted");
  EXPECT_EQ(with("TopdownL2", "9 * b / d"), "none");
}

TEST(Defined, ListsTheDenominatorsAndIsNoFinding) {
  EXPECT_EQ(verdict("defined", "a / (4 * b * #num_cpus) + c / (a + d)"), "conditional; b > 0; a + d > 0");
  EXPECT_EQ(verdict("defined", "a / (0 - b)"), "conditional; 0 - b < 0");
  EXPECT_EQ(verdict("defined", "d_ratio(a, b) / 4"), "proved");
  EXPECT_THAT(verifyLabels(toy({metric("m", "a / b")})), IsEmpty());
}

TEST(Findings, OneFaultIsOneFinding) {
  Tree tree = load(toy({metric("outer", "inner + c / b", percent), metric("inner", "a * a / b", percent),
                        metric("broken", "typo")}));
  const VerifyResult verified = verify(tree, {});
  EXPECT_THAT(labels(verified.findings), ElementsAre("run-length inner"));
  EXPECT_EQ(verified.results.at(0).causedBy, "inner");
  EXPECT_EQ(verified.brokenMetrics, 1);
}

TEST(Findings, WhatCannotBeDecidedIsUnknown) {
  EXPECT_EQ(verdict("not-constant", "(a % 1) / b"), "unknown");
  std::vector<std::string> doubling{metric("m60", "a / b")};
  for (int link = 0; link < 60; ++link)
    doubling.push_back(metric(fmt::format("m{}", link), fmt::format("m{0} * m{0} + m{0}", link + 1)));
  EXPECT_THAT(verifyLabels(toy(doubling)), IsEmpty());
}

TEST(Topdown, ChildrenOfAnotherWholeNeedNotAddUp) {
  const auto tree = [](const std::string& unit) {
    const Keys child{{"ScaleUnit", unit}, {"MetricGroup", "TopdownL2;node_group"}};
    return toy({metric("node", "a / (8 * cycles)",
                       {{"ScaleUnit", "100percent of slots"}, {"MetricGroup", "TopdownL1"}}),
                metric("one", "b / d", child), metric("two", "c / d", child)});
  };
  EXPECT_EQ(verifyLabels(tree("100percent of slots")), std::vector<std::string>{"topdown-sum node"});
  EXPECT_EQ(verifyLabels(tree("100percent of cycles")), std::vector<std::string>{});
}

}  // namespace
}  // namespace pmetric::test

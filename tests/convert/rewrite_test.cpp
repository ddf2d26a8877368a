#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "tests/support/workspace.hpp"

namespace pmetric::test {
namespace {

using testing::HasSubstr;

/// A key of the metric "m" after `pmetric convert ... --in-place`.
std::string after(std::vector<std::string> arguments, const std::vector<std::string>& entries,
                  const char* key = "MetricExpr") {
  const Workspace work(toy(entries));
  arguments.insert(arguments.begin(), "convert");
  arguments.emplace_back("--in-place");
  work.run(arguments);
  for (const auto& entry : nlohmann::json::parse(work.read("x86/toy/metrics.json"))) {
    if (entry["MetricName"] == "m") return entry.value(key, "");
  }
  return "no metric m";
}

const std::string ipc = metric("IPC", "a / b");

TEST(Expand, BracketsOnlyWhereNeeded) {
  EXPECT_EQ(after({"expand"}, {ipc, metric("m", "1 / IPC")}), "1 / (a / b)");
  EXPECT_EQ(after({"expand"}, {ipc, metric("m", "max(IPC,  1) + IPC*c")}), "max(a / b,  1) + a / b*c");
  EXPECT_EQ(after({"expand"}, {metric("n", "a if #SMT_on else b"), metric("m", "n + c")}),
            "(a if #SMT_on else b) + c");
}

TEST(Expand, KeepsNamesFromANumberOfEvents) {
  EXPECT_EQ(after({"expand", "--expr-events", "2"}, {ipc, metric("m", "1 / IPC")}), "1 / IPC");
  EXPECT_EQ(after({"expand", "--expr-events", "3"}, {ipc, metric("m", "1 / IPC")}), "1 / (a / b)");
}

TEST(Expand, RefusesWhatWouldBeVast) {
  std::vector<std::string> entries{metric("m0", "a / b")};
  for (int at = 1; at < 60; ++at)
    entries.push_back(metric(fmt::format("m{}", at), fmt::format("m{0} * m{0}", at - 1)));
  const Workspace work(toy(entries));
  const Outcome outcome = work.run({"convert", "expand", "x86", "-o", "out"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("256 KiB"));
  EXPECT_FALSE(std::filesystem::exists(work.path() / "out"));
}

TEST(Collapse, FindsMetricsInOtherOrdersAndDistributed) {
  EXPECT_EQ(after({"collapse"}, {ipc, metric("m", "1 / (a / b)")}), "1 / IPC");
  EXPECT_EQ(after({"collapse"}, {metric("n", "a + b"), metric("m", "b + c + a")}), "n + c");
  EXPECT_EQ(after({"collapse"}, {metric("n", "a + b"), metric("m", "c - b - a")}), "c - n");
  EXPECT_EQ(after({"collapse"}, {ipc, metric("m", "100 * c * a / b")}), "100 * c * IPC");
  EXPECT_EQ(after({"collapse"}, {metric("x", "a / c"), metric("y", "b / c"), metric("m", "(a + b) / c")}),
            "x + y");
  EXPECT_EQ(after({"collapse"}, {metric("x", "(a + b) / c"), metric("m", "a / c + d + b / c")}), "x + d");
}

TEST(Collapse, WritesNoReferenceThatPerfWouldMiss) {
  const std::string user = metric("m", "1 / (a / b)");
  EXPECT_EQ(after({"collapse"}, {metric("I%", "a / b"), user}), "1 / (a / b)");
  EXPECT_EQ(after({"collapse"}, {ipc, metric("ipc", "c / d"), user}), "1 / (a / b)");
  EXPECT_EQ(after({"collapse"}, {metric("IPC", "a / b", {{"Unit", "iMC"}}), user}), "1 / (a / b)");
}

TEST(Collapse, KeepsEventsAndUndefinedValues) {
  EXPECT_EQ(after({"collapse"}, {metric("n", "a / b + 0 * slots"), metric("m", "2 * (a / b)")}),
            "2 * (a / b)");
  EXPECT_EQ(after({"collapse"}, {ipc, metric("m", "a / b + 0 * slots")}), "IPC + 0 * slots");
  EXPECT_EQ(after({"collapse"}, {ipc, metric("m", "b / a")}), "b / a");
}

TEST(Collapse, MakesNoCycleOfEqualFormulas) {
  const Workspace work(toy({metric("x", "a + b"), metric("y", "b + a"), metric("z", "a + b")}));
  EXPECT_EQ(work.run({"convert", "collapse", "--in-place"}).status, 0);
  EXPECT_THAT(work.found({"lint"}), testing::IsEmpty());
}

TEST(Percent, RescalesThresholdsAndUsers) {
  const std::string share = metric("m", "100 * a / b", {{"ScaleUnit", "1%"}, {"MetricThreshold", "m > 7"}});
  EXPECT_EQ(after({"percent", "--to", "scale-unit"}, {share}), "a / b");
  EXPECT_EQ(after({"percent", "--to", "scale-unit"}, {share}, "ScaleUnit"), "100%");
  EXPECT_EQ(after({"percent", "--to", "scale-unit"}, {share}, "MetricThreshold"), "m > 0.07");
  const std::string inner = metric("n", "a / b", {{"ScaleUnit", "100%"}});
  EXPECT_EQ(after({"percent", "--to", "formula"}, {inner, metric("m", "1 - n", {{"ScaleUnit", "100%"}})}),
            "100 - n");
  EXPECT_EQ(after({"percent", "--to", "formula"}, {inner, metric("m", "n * c")}), "n / 100 * c");
}

TEST(Percent, LeavesAMetricThatABrokenOneUses) {
  const Workspace work(toy({metric("n", "a / b", {{"ScaleUnit", "100%"}}), metric("m", "n * typo")}));
  const Outcome outcome = work.run({"convert", "percent", "--to", "formula"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("left as it was"));
}

TEST(Rewrite, PrintsAPatchAndOverwritesNothing) {
  const Workspace work(toy({}));
  work.write(
      {{"x86/toy/metrics.json", "[{\n  \"MetricExpr\": \"100 * a / b\",\n  \"MetricName\": \"m\"\n}]\n"},
       {"taken/file", "text"}});
  EXPECT_EQ(work.run({"convert", "expand", "x86", "-o", "taken"}).status, 2);
  work.write({{"patch", work.run({"convert", "percent", "x86", "--to", "scale-unit"}).out}});
  EXPECT_EQ(work.shell("git apply patch").status, 0);
  EXPECT_EQ(work.read("x86/toy/metrics.json"),
            "[{\n  \"MetricExpr\": \"a / b\",\n  \"ScaleUnit\": \"100%\",\n  \"MetricName\": \"m\"\n}]\n");
}

TEST(Rewrite, AFileThatTwoCpusShareGetsNeitherOnesFormula) {
  Files files = toy({metric("width", "4 * b")});
  files["x86/toy/shared.json"] = array({metric("m", "a / width")});
  files["x86/twin/events.json"] = files["x86/toy/events.json"];
  files["x86/twin/metrics.json"] = array({metric("width", "6 * b")});
  const Workspace work(files);
  EXPECT_THAT(work.shell("ln -s ../toy/shared.json x86/twin; pmetric convert expand x86 --in-place").out,
              HasSubstr("are one file"));
  EXPECT_EQ(work.read("x86/toy/shared.json"), files["x86/toy/shared.json"]);
  EXPECT_EQ(work.run({"convert", "expand", "x86", "-o", "out"}).status, 0);
  EXPECT_THAT(work.read("out/twin/shared.json"), HasSubstr("a / (6 * b)"));
}

TEST(Rewrite, AFullDiskLeavesNothingHalfWritten) {
  const Workspace work(toy({ipc, metric("m", "1 / IPC", {{"BriefDescription", std::string(9000, 'x')}})}));
  const std::string before = work.read("x86/toy/metrics.json");
  for (const std::string target : {"-o out", "--in-place"})
    EXPECT_EQ(work.shell("trap '' XFSZ; ulimit -f 2; pmetric convert expand x86 " + target).status, 2);
  EXPECT_EQ(work.read("x86/toy/metrics.json"), before);
  EXPECT_EQ(work.shell("find . -name '*.part' -o -name out").out, "");
}

TEST(Rewrite, NeverChangesAValueOfRandomMetrics) {
  std::mt19937 random(6);
  std::vector<std::string> names{"a", "b", "c", "d", "100", "2"};
  std::vector<std::string> entries;
  const auto any = [&] { return names[random() % names.size()]; };
  for (int at = 0; at < 25; ++at) {
    const std::string formula =
        fmt::format("({} {} a) {} {}", any(), "+-*/"[random() % 4], "+-*/"[random() % 4], any());
    names.push_back(fmt::format("m{}", at));
    entries.push_back(metric(names.back(), formula, {{"ScaleUnit", random() % 2 == 0 ? "1%" : "100%"}}));
  }
  const Workspace work(toy(entries));
  work.run({"convert", "expand", "x86", "-o", "1/x86"});
  work.run({"convert", "collapse", "1/x86", "-o", "2/x86"});
  work.run({"convert", "percent", "--to", "formula", "2/x86", "-o", "3/x86"});
  const Outcome diff = work.run({"diff", "x86", "3/x86"});
  EXPECT_EQ(diff.status, 0) << diff.out;
  EXPECT_THAT(diff.out, HasSubstr("rewritten"));
}

}  // namespace
}  // namespace pmetric::test

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.hpp"

namespace pmetric::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Files twoCpusWith(const std::string& entry) {
  Files files = toy({entry});
  files["x86/mapfile.csv"] += "GenuineIntel-6-CF,v1,twin,core\n";
  for (const std::string name : {"events.json", "metrics.json"})
    files["x86/twin/" + name] = files["x86/toy/" + name];
  return files;
}

TEST(LintCommand, ShowsARepeatedFaultOnceWithItsPlace) {
  const Workspace work(twoCpusWith(metric("m", "cpu@a\\,cmask\\=1@ / cycle")));
  const Outcome outcome = work.run({"lint"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, R"(x86/toy/metrics.json:2:38: error: unknown event 'cycle' [unknown-event]
  | {"MetricExpr": "cpu@a\\,cmask\\=1@ / cycle", "MetricName": "m"}
  |                                      ^~~~~
  in m, on x86/toy, x86/twin
  next: did you mean 'cycles'?

Checked 2 metrics and 8 events on 2 CPUs, for perf 7.0.
2 errors.
)");
  const auto findings = nlohmann::json::parse(work.run({"lint", "--format", "json"}).out)["findings"];
  ASSERT_EQ(findings.size(), 2);
  EXPECT_EQ(findings[1]["cpu"], "x86/twin");
  EXPECT_EQ(findings[1]["column"], 38);
}

TEST(LintCommand, ClipsLongLinesAndColoursOnRequest) {
  std::string sum = "a";
  for (int term = 0; term < 100; ++term) sum += term == 50 ? " + typo" : " + b";
  const Workspace work(toy({metric("m", sum)}));
  const std::string out = work.run({"lint"}).out;
  EXPECT_THAT(out, testing::ContainsRegex("\\| \\.\\.\\..{50}typo.{46}\\.\\.\\.\n  \\|  {53}\\^~~~\n"));
  EXPECT_THAT(out, Not(HasSubstr("\033")));
  EXPECT_THAT(runIn(work.path(), {"lint"}, true).out, HasSubstr("\033[1;31merror"));
}

TEST(LintCommand, TextFromFilesStaysText) {
  const Workspace work(toy({R"({"MetricName": "m\u001b[2J\n::error::x", "MetricExpr": "typo"})"}));
  const std::string out = work.run({"lint"}).out;
  EXPECT_THAT(out, Not(HasSubstr("\033")));
  EXPECT_THAT(out, Not(HasSubstr("\n::")));
}

TEST(LintCommand, NotesAreShownOnRequestAndNeverFail) {
  const Workspace work(toy({metric("m", "cpu@a\\,cmask=1@")}));
  EXPECT_THAT(work.run({"lint"}).out, Not(HasSubstr("build-repairs")));
  const Outcome outcome = work.run({"lint", "--notes"});
  EXPECT_THAT(outcome.out, HasSubstr("build-repairs"));
  EXPECT_EQ(outcome.status, 0);
}

TEST(LintCommand, SelectsMetricsWithWhatTheyNeed) {
  const Workspace work(
      toy({metric("bad", "typo"), metric("user", "bad", {{"MetricGroup", "G"}}), metric("fine", "a")}));
  EXPECT_EQ(work.run({"lint", "-M", "FINE"}).status, 0);
  EXPECT_EQ(work.run({"lint", "-M", "fine,g"}).status, 1);
  EXPECT_THAT(work.run({"lint", "-M", "fime"}).err, HasSubstr("did you mean 'fine'?"));
}

TEST(LintCommand, NothingToCheckIsNoPass) {
  const Workspace work(Files{{"package.json", "{}"}});
  for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{
           {"lint"}, {"lint", "missing"}, {"lint", "--perf", "5.4"}, {"lint", "--nonsense"}, {}}) {
    EXPECT_EQ(work.run(arguments).status, 2);
  }
  EXPECT_EQ(work.run({"--help"}).status, 0);
}

TEST(LintCommand, SurvivesLinkLoopsAndDanglingLinks) {
  const Workspace work(toy({metric("m", "a")}));
  std::filesystem::create_directory_symlink(".", work.path() / "x86/toy/loop");
  std::filesystem::create_symlink("gone", work.path() / "x86/toy/lost.json");
  EXPECT_THAT(work.run({"lint"}).out, HasSubstr("cannot read the file"));
}

TEST(LintCommand, TheExampleTreeIsSound) {
  const Outcome outcome = runIn(sourceFolder(), {"lint", "docs/example", "--notes"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::StartsWith("Checked"));
}

}  // namespace
}  // namespace pmetric::test

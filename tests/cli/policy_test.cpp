#include <gmock/gmock.h>

#include "tests/support/workspace.hpp"

namespace pmetric::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Files configured(const std::string& config) {
  Files files = toy({metric("one", "a / typo"), metric("two", "b / other")});
  files["pmetric.toml"] = config;
  return files;
}

TEST(Configuration, SetsSeverityByRuleAndPath) {
  const Workspace work(configured("[severity]\nunknown-event = 'warning'\n"));
  EXPECT_THAT(work.run({"lint", "x86/toy"}).out, HasSubstr("2 warnings."));
  EXPECT_EQ(work.run({"lint", "--fail-on", "error"}).status, 0);
  work.write({{"pmetric.toml", "[[override]]\npaths = ['x86/toy']\nseverity = { unknown-event = 'off' }\n"}});
  EXPECT_THAT(work.found({"lint"}), IsEmpty());
  work.write({{"pmetric.toml", "[[override]]\npaths = ['x86/to']\nseverity = { unknown-event = 'off' }\n"}});
  EXPECT_EQ(work.found({"lint"}).size(), 2);
}

TEST(Configuration, AWaiverHidesOnlyWhatItNames) {
  const Workspace work(
      configured("[[waiver]]\nrule = 'unknown-event'\ncpu = 'toy'\nname = 'one'\nreason = 'r'\n"));
  EXPECT_THAT(work.found({"lint"}), ElementsAre("unknown-event two"));
  work.write({{"x86/toy/metrics.json", array({metric("one", "a / b")})}});
  EXPECT_THAT(work.found({"lint"}), ElementsAre("unused-waiver one"));
  EXPECT_THAT(work.found({"verify"}), IsEmpty()) << "this run could not have used the waiver";
}

TEST(Configuration, WaiversThatOverlapAreAllInUse) {
  const Workspace work(toy({metric("Miss", "typo"), metric("other", "typo")}));
  const auto waiver = [](const char* name) {
    return fmt::format("[[waiver]]\nrule = 'unknown-event'\nname = '{}'\nreason = 'later'\n", name);
  };
  work.write({{"pmetric.toml", waiver("MISS") + waiver("m*")}});
  EXPECT_THAT(work.found({"lint"}), ElementsAre("unknown-event other"));
}

TEST(Configuration, MistakesAreRefusedWithTheirPlace) {
  for (const auto& [config, message] : std::map<std::string, std::string>{
           {"[severty]\n", "severty"},
           {"[severity]\nunknown-evnt = 'off'\n", "did you mean 'unknown-event'"},
           {"[severity]\nunknown-event = 'fatal'\n", "no severity"},
           {"[[waiver]]\nrule = 'unknown-event'\n", "reason"},
           {"[severity\n", "pmetric.toml:1:"}}) {
    const Outcome outcome = Workspace(configured(config)).run({"lint"});
    EXPECT_EQ(outcome.status, 2) << config;
    EXPECT_THAT(outcome.err, HasSubstr("pmetric.toml:"));
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(Baseline, IsWrittenAndPrunedByOneCommand) {
  const Workspace work(configured(""));
  EXPECT_EQ(work.run({"check", "--update-baseline"}).status, 0);
  work.write({{"x86/toy/metrics.json", array({metric("two", "b / other"), metric("three", "c / typo")})}});
  EXPECT_THAT(work.found({"check"}), ElementsAre("unknown-event three"));
  EXPECT_THAT(work.run({"check"}).out, HasSubstr("1 gone"));
  work.run({"check", "--update-baseline"});
  EXPECT_THAT(work.read("pmetric-baseline.toml"), HasSubstr("three"));
  EXPECT_THAT(work.read("pmetric-baseline.toml"), testing::Not(HasSubstr("\"one\"")));
}

TEST(Baseline, ANarrowRunKeepsTheEntriesThatItCannotJudge) {
  const Workspace work(configured(""));
  work.run({"check", "--update-baseline"});
  const std::string whole = work.read("pmetric-baseline.toml");
  work.run({"check", "-M", "one", "--update-baseline"});
  EXPECT_EQ(work.read("pmetric-baseline.toml"), whole);
}

TEST(Baseline, KeepsTheEntriesOfAFileThatCannotBeRead) {
  const Workspace work(toy({metric("m", "typo")}));
  work.run({"lint", "--update-baseline"});
  work.write({{"x86/toy/metrics.json", "[,]"}});
  work.run({"lint", "--update-baseline"});
  EXPECT_THAT(work.read("pmetric-baseline.toml"), HasSubstr("unknown-event"));
}

TEST(Baseline, VersionOneOpens) {
  const Workspace work(configured(""));
  const std::string entry = "[[finding]]\nrule = 'unknown-event'\ncpu = 'x86/toy'\nname = 'one'\ncount = 1\n";
  work.write({{"pmetric-baseline.toml", "version = 1\n" + entry}});
  EXPECT_THAT(work.found({"lint"}), ElementsAre("unknown-event two"));
  work.write({{"pmetric-baseline.toml", "version = 2\n" + entry}});
  EXPECT_EQ(work.run({"lint"}).status, 2);
}

const std::string fixable =
    "[\r\n {\"MetricName\": \"Share\",   \"MetricExpr\": \"a / b\", \"Scaleunit\": \"1x\"},\r\n"
    " {\"MetricName\": \"m\", \"MetricExpr\": \"1 / share\"},\r\n"
    " {\"MetricName\": \"guess\", \"MetricExpr\": \"1 / Sharee\"}]";
const std::string fixed =
    "[\r\n {\"MetricName\": \"Share\",   \"MetricExpr\": \"a / b\", \"ScaleUnit\": \"1x\"},\r\n"
    " {\"MetricName\": \"m\", \"MetricExpr\": \"1 / Share\"},\r\n"
    " {\"MetricName\": \"guess\", \"MetricExpr\": \"1 / Sharee\"}]";

TEST(Fix, ChangesOnlyTheBytesConcernedAndOnlyOnce) {
  const Workspace work(toy({}));
  work.write({{"x86/toy/metrics.json", fixable}});
  const Path file = work.path() / "x86/toy/metrics.json";
  std::filesystem::permissions(file, std::filesystem::perms(0640));
  EXPECT_THAT(work.found({"lint", "--fix"}), ElementsAre("unknown-metric guess"));
  EXPECT_EQ(readFile(file), fixed);
  EXPECT_EQ(std::filesystem::status(file).permissions(), std::filesystem::perms(0640));
  EXPECT_EQ(work.run({"lint", "--fix", "--dry-run"}).out, "");
}

TEST(Fix, ADryRunIsAPatchThatApplies) {
  const Workspace work(toy({}));
  work.write({{"x86/toy/odd \"name\".json", fixable}});
  work.write({{"fixes.patch", work.run({"lint", "--fix", "--dry-run"}).out}});
  EXPECT_EQ(work.read("x86/toy/odd \"name\".json"), fixable);
  EXPECT_EQ(work.shell("git apply fixes.patch").status, 0);
  EXPECT_EQ(work.read("x86/toy/odd \"name\".json"), fixed);
}

TEST(Fix, AddsMissingEscapes) {
  const Workspace work(toy({metric("m", "a / b", {{"MetricThreshold", "m > cpu@a\\,cmask=1@ / b"}})}));
  EXPECT_THAT(work.found({"lint", "--fix"}), IsEmpty());
  EXPECT_THAT(work.read("x86/toy/metrics.json"), HasSubstr(R"(cpu@a\\,cmask\\=1@)"));
}

}  // namespace
}  // namespace pmetric::test

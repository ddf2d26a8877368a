#include <gmock/gmock.h>

#include "tests/support/repository.hpp"

namespace pmetric::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string oldFault = metric("old", "a / gone");
const std::string sound = metric("sound", "a / b");
const std::string newFault = metric("fresh", "a / typo");
const std::string metrics = "x86/toy/metrics.json";

TEST(Gate, NoChangeIsAPassDespiteOldFaults) {
  const GitWorkspace work(toy({oldFault, sound}));
  EXPECT_EQ(work.run({"check"}).status, 1);
  for (const char* command : {"check", "lint", "verify"}) {
    EXPECT_EQ(work.run({command, "--base", "HEAD"}).status, 0) << command;
    EXPECT_EQ(work.run({command, "--staged"}).status, 0) << command;
  }
}

TEST(Gate, AMistypedNameIsNoPass) {
  const GitWorkspace work(toy({sound}));
  for (const std::string command : {"check --base HEAD", "diff HEAD"}) {
    EXPECT_EQ(work.shell("pmetric " + command + " -M sound").status, 0);
    EXPECT_THAT(work.shell("pmetric " + command + " -M suond").out, HasSubstr("did you mean 'sound'?"));
  }
}

TEST(Gate, AChangeReachesACpuThroughALink) {
  const GitWorkspace work(toy({sound}));
  work.write({{"x86/mapfile.csv", work.read("x86/mapfile.csv") + "GenuineIntel-6-CF,v1,twin,core\n"},
              {"x86/twin/events.json", array({event("a", "0x1"), event("b", "0x2")})}});
  work.shell("ln -s ../toy/metrics.json x86/twin/");
  work.git("add -A && git commit -qm twin");
  work.write({{metrics, array({metric("sound", "a / c")})}});
  EXPECT_THAT(work.found({"lint", "--base", "HEAD"}), ElementsAre("unknown-event sound"));
}

TEST(Gate, AnOldFaultThatMovedPassesAndANewOneFails) {
  const GitWorkspace work(toy({oldFault, sound}));
  work.write({{metrics, array({sound})}, {"x86/toy/moved.json", array({oldFault})}});
  EXPECT_THAT(work.found({"check", "--base", "HEAD"}), IsEmpty());
  work.write({{metrics, array({sound, newFault})}});
  EXPECT_THAT(work.found({"check", "--base", "HEAD"}), ElementsAre("unknown-event fresh"));
}

TEST(Gate, ASecondFaultInAFaultyMetricIsNew) {
  const GitWorkspace work(toy({oldFault}));
  work.write({{metrics, array({metric("old", "typo / gone")})}});
  EXPECT_THAT(work.found({"lint", "--base", "HEAD"}), ElementsAre("unknown-event old"));
}

TEST(Gate, DeletingAnEventFailsAMetricInAnUntouchedFile) {
  const GitWorkspace work(toy({sound}));
  work.write({{"x86/toy/events.json", array({event("a", "0x1")})}});
  EXPECT_THAT(work.found({"lint", "--base", "HEAD"}), ElementsAre("unknown-event sound"));
}

TEST(Gate, AChangeToSharedFilesReachesTheirCpus) {
  Files files = armToy({R"({"ArchStdEvent": "A"})", metric("m", "A / cycles")});
  files["arm64/standard.json"] = array({event("A", "0x1")});
  const GitWorkspace work(files);
  work.write({{"arm64/standard.json", array({event("B", "0x1")})}});
  EXPECT_THAT(work.found({"lint", "--base", "HEAD"}), testing::Contains("unknown-standard-event A"));
}

TEST(Gate, OnlyAffectedCpusAreRead) {
  Files files = toy({sound});
  files["x86/mapfile.csv"] += "GenuineIntel-6-55,v1,other,core\n";
  files["x86/other/metrics.json"] = array({metric("m", "instructions / cycles")});
  const GitWorkspace work(files);
  work.write({{metrics, array({sound, metric("more", "c / d")})}});
  EXPECT_THAT(work.run({"lint", "--base", "HEAD"}).out, HasSubstr("on 1 CPU,"));
}

TEST(Gate, StagedJudgesTheIndexWhateverTheWorkTreeHolds) {
  const GitWorkspace work(toy({sound}));
  work.write({{metrics, array({sound, newFault})}});
  EXPECT_THAT(work.found({"check", "--staged"}), IsEmpty());
  work.git("add -A");
  work.write({{metrics, "not JSON"}});
  EXPECT_THAT(work.found({"check", "--staged"}), ElementsAre("unknown-event fresh"));
  EXPECT_EQ(work.read(metrics), "not JSON");
}

TEST(Gate, InAFirstCommitEverythingIsNew) {
  const Workspace work(toy({oldFault}));
  ASSERT_EQ(work.shell("git init -q && git add -A").status, 0);
  EXPECT_EQ(work.run({"lint", "--staged"}).status, 1);
}

TEST(Gate, RenamingACpuKeepsItsFaultsOld) {
  const GitWorkspace work(toy({oldFault}));
  work.git("mv x86/toy x86/named && sed -i s/,toy,/,named,/ x86/mapfile.csv && git add -A");
  EXPECT_THAT(work.found({"check", "--staged"}), IsEmpty());
}

TEST(Gate, ANewCpuDoesNotInheritTheExcusesOfItsModel) {
  const GitWorkspace work(toy({oldFault}));
  work.shell("cp -r x86/toy x86/copy && echo GenuineIntel-6-55,v1,copy,core >> x86/mapfile.csv");
  EXPECT_THAT(work.found({"lint", "--base", "HEAD"}), ElementsAre("unknown-event old"));
}

TEST(Gate, WorksInALinkedWorkTree) {
  const GitWorkspace work(toy({oldFault}));
  const Workspace other;
  work.git("worktree add -q " + (other.path() / "tree").string());
  other.write({{"tree/" + metrics, array({oldFault, newFault})}});
  const Outcome outcome = other.run({"lint", "tree", "--base", "HEAD"});
  EXPECT_THAT(outcome.out, HasSubstr("typo"));
  EXPECT_THAT(outcome.out, HasSubstr("1 error."));
}

TEST(Gate, AShallowCloneThatLacksTheBaseSaysSo) {
  const GitWorkspace work(toy({sound}));
  work.git("commit -q --allow-empty -m second");
  const Workspace clone;
  ASSERT_EQ(clone.shell("git clone -q --depth 1 file://" + work.path().string() + " .").status, 0);
  const Outcome outcome = clone.run({"lint", "--base", "HEAD~1"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("shallow"));
}

TEST(Gate, ARevisionIsNeverAnOptionOfGit) {
  const GitWorkspace work(toy({sound}));
  EXPECT_EQ(work.run({"lint", "--base=--output=written"}).status, 2);
  EXPECT_FALSE(std::filesystem::exists(work.path() / "written"));
  EXPECT_EQ(Workspace(toy({sound})).run({"lint", "--staged"}).status, 2) << "no repository";
}

TEST(PreCommit, ReportsWhatIsNewOrWithAllFilesEverything) {
  const Workspace hooks({{".pre-commit-hooks.yaml", readFile(sourceFolder() / ".pre-commit-hooks.yaml")}});
  ASSERT_EQ(
      hooks.shell(gitIdentity + "git init -q && git add -A && git commit -qm hooks && git tag v").status, 0);
  Files files{{".pre-commit-config.yaml",
               fmt::format("repos: [{{repo: 'file://{}', rev: v, hooks: [{{id: pmetric-system}}]}}]\n",
                           hooks.path().string())}};
  for (const auto& [name, text] : toy({oldFault})) files["pmu-events/arch/" + name] = text;
  const GitWorkspace work(files);
  const auto preCommit = [&](const std::string& arguments) {
    return work.shell(
        fmt::format("PRE_COMMIT_HOME={}/cache pre-commit run {}", hooks.path().string(), arguments));
  };
  EXPECT_THAT(preCommit("--all-files").out, HasSubstr("unknown event 'gone'"));

  work.write({{"pmu-events/arch/" + metrics, array({oldFault, sound})}});
  work.git("add -A");
  const Outcome staged = preCommit("");
  EXPECT_EQ(staged.status, 0) << staged.out;
  EXPECT_THAT(staged.out, HasSubstr("Passed"));

  work.write({{"pmu-events/arch/" + metrics, array({oldFault, newFault})}});
  work.git("commit -qam faulty");
  const Outcome range = preCommit("--from-ref HEAD~1 --to-ref HEAD");
  EXPECT_THAT(range.out, HasSubstr("unknown event 'typo'"));
  EXPECT_THAT(range.out, testing::Not(HasSubstr("unknown event 'gone'")));
}

}  // namespace
}  // namespace pmetric::test

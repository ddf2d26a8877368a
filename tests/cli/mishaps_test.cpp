#include <gmock/gmock.h>

#include "tests/support/workspace.hpp"

namespace pmetric::test {
namespace {

using testing::HasSubstr;

/// A small file and a large one, which both `--fix` and `expand` change.
Files twoFiles() {
  Files files = toy({metric("share", "a / b"), metric("m", "1 / Share"), metric("n", "2 / share")});
  files["x86/toy/more.json"] = array(
      {metric("o", "3 / Share", {{"BriefDescription", std::string(9000, 'x')}}), metric("p", "4 / share")});
  return files;
}

TEST(Mishaps, WhatCannotBeReadIsNoPass) {
  const Workspace work(toy({metric("m", "a / b")}));
  work.write({{"pmetric.toml", ""}});
  for (const std::string path : {"x86/toy/metrics.json", "x86/toy", "x86/mapfile.csv", "pmetric.toml"}) {
    const Outcome outcome = work.shell(
        fmt::format("trap 'chmod 755 {0}' EXIT; chmod 0 {0}; {1}pmetric lint", path, withoutRootsRights()));
    EXPECT_THAT(outcome.status, testing::AnyOf(1, 2)) << path;
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr(path), HasSubstr("Permission denied")));
  }
}

TEST(Mishaps, OutputThatIsLostIsNoPass) {
  const Workspace work(toy({metric("m", "a / b")}));
  for (const std::string arguments : {">/dev/full", "--format json >/dev/full", "--report sarif=/dev/full"}) {
    const Outcome outcome = work.shell("pmetric lint " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.out, HasSubstr("cannot write"));
  }
}

TEST(Mishaps, AClosedPipeLosesNoFix) {
  const Workspace work(twoFiles());
  work.shell("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; pmetric lint --fix >&4 2>&4");
  EXPECT_THAT(work.read("x86/toy/metrics.json"), HasSubstr("1 / share"));
  EXPECT_THAT(work.read("x86/toy/more.json"), HasSubstr("3 / share"));
}

TEST(Mishaps, ASignalWhileWritingLeavesEveryFileAsItWas) {
  const Files files = twoFiles();
  const Workspace work(files);
  for (const std::string command : {"lint --fix", "convert expand x86 --in-place"}) {
    // The second file passes the limit on size, which ends the program with a signal.
    EXPECT_THAT(work.shell("(ulimit -c 0; ulimit -f 4; exec pmetric " + command + ") || kill -l $?").out,
                HasSubstr("XFSZ"));
    for (const auto& [name, text] : files) EXPECT_EQ(work.read(name), text);
    EXPECT_EQ(work.shell("find . -name '*.part'").out, "");
  }
}

}  // namespace
}  // namespace pmetric::test

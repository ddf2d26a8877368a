#include <gmock/gmock.h>

#include "tests/support/workspace.hpp"

namespace pmetric::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class StaticBuild : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(PMETRIC_BINARY_DIR "/pmetric-static"))
      GTEST_SKIP() << "needs the static build";
  }

  const Workspace work{toy({metric("share", "a / b", {{"ScaleUnit", "100%"}}), metric("parts", "a:k + a"),
                            metric("faulty", "a / typo")})};
};

TEST_F(StaticBuild, NeedsNoLibraryAndGivesTheSameOutput) {
  EXPECT_THAT(work.shell("ldd \"$(command -v pmetric-static)\"").out, HasSubstr("not a dynamic executable"));
  for (const std::string arguments :
       {"lint --notes", "lint --format sarif", "show", "plan", "eval '1 / 3'", "rules"})
    EXPECT_EQ(work.shell("pmetric-static " + arguments).out, work.shell("pmetric " + arguments).out);
}

TEST_F(StaticBuild, SaysWhatItLeavesOut) {
  work.write({{"book.xlsx", "PK"}});
  for (const std::string arguments :
       {"check", "verify", "diff x86 x86", "convert expand", "lint book.xlsx"}) {
    const Outcome outcome = work.shell("pmetric-static " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.out, HasSubstr("use the full build"));
  }
  EXPECT_THAT(work.shell("pmetric-static show -M share").out,
              testing::AllOf(HasSubstr("leaves out the proofs"), Not(HasSubstr("proved"))));
}

TEST_F(StaticBuild, JudgesValuesAndFactsButNoConditions) {
  work.write({{"r", "200 a\n100 b\n300 a:k\n"}});
  const std::string judged = work.shell("pmetric-static live --recording r").out;
  for (const char* part : {"above 100%", "the fact 'a:k <= a'", "does not test the conditions"})
    EXPECT_THAT(judged, HasSubstr(part));
  EXPECT_THAT(judged, Not(HasSubstr("a <= b")));
}

TEST_F(StaticBuild, SavesCountsInWhichTheFullBuildJudgesTheConditions) {
  work.write({{"m/metrics.json",
               array({metric("m", "1 - page\\-faults / (cs + major\\-faults)", {{"ScaleUnit", "100%"}})})}});
  EXPECT_THAT(work.shell("pmetric-static live m --save saved -- sleep 0.01").out,
              Not(HasSubstr("the counts break")));
  EXPECT_THAT(work.shell("pmetric live m --recording saved").out,
              HasSubstr("the counts break page\\-faults <="));
}

}  // namespace
}  // namespace pmetric::test

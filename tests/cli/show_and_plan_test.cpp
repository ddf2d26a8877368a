#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.hpp"

namespace pmetric::test {
namespace {

using testing::HasSubstr;

const std::vector<std::string> nested{
    metric("inner", "a / b", {{"MetricGroup", "G"}, {"BriefDescription", "About it"}}),
    metric("outer", "2 * inner + c / b", {{"MetricThreshold", "outer > 1"}})};

TEST(Show, ListsGroupsOrExplainsMetrics) {
  const Workspace work(toy(nested));
  EXPECT_THAT(work.run({"show"}).out, HasSubstr("G:\n  inner\n       [About it]"));
  const std::string outer = work.run({"show", "-M", "outer"}).out;
  for (const char* part : {"Threshold   outer > 1", "  inner = a / b", "a on core: event=0x1", "proved"})
    EXPECT_THAT(outer, HasSubstr(part));
  EXPECT_THAT(work.run({"show", "-M", "inner"}).out, HasSubstr("Used by     outer"));
}

TEST(Show, GraphvizTakesAnyName) {
  const Workspace work(toy({nested[0], metric("a\"];x[\\N&lt;", "inner")}));
  EXPECT_THAT(work.shell("pmetric show --format dot | dot -Tsvg").out, HasSubstr(">a&quot;];x[\\N&amp;lt;<"));
}

TEST(Eval, NamesTheMetricsOfATree) {
  const Workspace work(toy(nested));
  EXPECT_THAT(
      work.run({"eval", "--tree", ".", "--set", "a=6", "--set", "b=4", "--set", "c=4", "--explain", "outer"})
          .out,
      testing::StartsWith("4\n  outer = 4\n    inner = 1.5\n  event a = 6\n"));
  EXPECT_EQ(work.run({"eval", "--tree", ".", "outr"}).status, 1);
}

std::string planned(std::vector<std::string> entries, int counters,
                    const std::string& option = "--no-watchdog") {
  entries.push_back(
      fmt::format(R"({{"Unit": "core", "CountersNumFixed": "0", "CountersNumGeneric": "{}"}})", counters));
  const Outcome outcome = Workspace(toy(entries)).run({"plan", "--format", "json", option});
  return outcome.status == 0 ? nlohmann::json::parse(outcome.out)["event_list"].get<std::string>()
                             : outcome.err;
}

TEST(Plan, SharesEventsAsFarAsTheCountersGo) {
  const std::vector<std::string> two{metric("x", "a / c"), metric("y", "b / c")};
  EXPECT_EQ(planned(two, 3), "{a,c,b}:W");
  EXPECT_EQ(planned(two, 2), "{a,c}:W,{c,b}:W");
  EXPECT_EQ(planned(two, 3, "-j1"), "{a,c}:W,{c,b}:W") << "the watchdog holds one";
  EXPECT_EQ(planned({metric("x", "a / c"), metric("y", "cpu@event\\=1@ / c")}, 2), "{a,c}:W");
}

TEST(Plan, RespectsCounterListsConstraintsAndPmus) {
  const std::string p = event("p", "0x8", {{"Counter", "0"}});
  EXPECT_EQ(
      planned({p, event("q", "0x9", {{"Counter", "0"}}), metric("x", "p / a"), metric("y", "q / a")}, 4),
      "{p,a}:W,{a,q}:W");
  EXPECT_EQ(planned({event("f", "0x0", {{"UMask", "0x3"}, {"Counter", "Fixed counter 2"}}),
                     metric("x", "a / f"), metric("y", "a / b")},
                    2),
            "{a,f,b}:W");
  EXPECT_EQ(planned({metric("x", "a / b", {{"MetricConstraint", "NO_GROUP_EVENTS"}})}, 4), "a,b");
  EXPECT_EQ(planned({event("u", "0x1", {{"Unit", "iMC"}}), metric("x", "u * a / b / duration_time")}, 4),
            "{a,b}:W,u,duration_time");
}

TEST(Plan, SlotsLeadsTheTopdownEvents) {
  EXPECT_EQ(planned({metric("x", "a + topdown\\-retiring")}, 4), "{slots,topdown-retiring,a}:W");
}

TEST(Install, PutsTheProgramAManualPageAndCompletion) {
  const Workspace work(toy({metric("m", "a / typo")}));
  const Outcome outcome = work.shell(
      "cmake --install " PMETRIC_BINARY_DIR
      " --prefix $PWD/usr >/dev/null; usr/bin/pmetric check x86 || true; cat usr/share/man/man1/pmetric.1;"
      "bash -c '. usr/share/bash-completion/completions/pmetric; COMP_WORDS=(pmetric convert im); "
      "COMP_CWORD=2; _pmetric pmetric; echo \"<${COMPREPLY[*]}>\"'");
  for (const char* part : {"unknown event 'typo'", "\\-\\-recording", "<import>"})
    EXPECT_THAT(outcome.out, HasSubstr(part));
}

}  // namespace
}  // namespace pmetric::test

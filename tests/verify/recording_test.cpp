#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.hpp"

namespace pmetric::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::vector<std::string> shares{
    metric("share", "a / cpu@b\\,cmask\\=1@", {{"ScaleUnit", "100%"}}),
    metric("plain", "c / d", {{"ScaleUnit", "100%"}}), metric("by_smt", "c / d / (1 + #SMT_on)"),
    metric("guess", "30 * c / d", {{"ScaleUnit", "100%"}, {"BriefDescription", "This estimates a cost"}})};

Outcome live(const std::string& recording, const std::string& chosen, const std::string& setting = "x=1") {
  const Workspace work(toy(shares));
  work.write({{"r", recording}});
  return work.run(
      {"live", "--recording", "r", "-M", chosen, "--format", "json", "--notes", "--set", setting});
}

/// "25 passed", or else the error.
std::string judged(const std::string& recording, const std::string& chosen = "share") {
  const Outcome outcome = live(recording, chosen);
  if (outcome.status == 2) return outcome.err;
  const json report = json::parse(outcome.out);
  std::string text;
  for (const json& value : report["values"])
    text += (value["value"].is_string() ? "nan" : fmt::format("{:g}", value["value"].get<double>())) + " ";
  return text + report["metrics"][0]["outcome"].get<std::string>();
}

TEST(Recording, EveryFormGivesTheSameValue) {
  for (const char* recording :
       {"  1,000,000  a  #  25.0 %  share\n  4,000,000  cpu/b,cmask=1/\n",
        "> > 1.000.000 A:u # 25,0 % share ( +- 0,10% ) (50,00%)\r\n> > 4 000 000 cpu/b,cmask=0x1/u "
        "(50,00%)\r\n",
        "> 1,000,000 a # 25.0\n> % share\n> 4,000,000 cpu/b,cma=\nsk=3D1/\n",
        "1.000100000 S0-D0 2 10,00,000 a # 25.0 % share\n1.000100000 S0-D0 2 40,00,000 cpu/b,cmask=1/\n",
        "1000000,,a,5000,100.00,25.0,%  share\n4000000,,cpu/b,cmask=1/,5000,100.00,,\n",
        R"("  1000000","","a","5000","100.00")"
        "\n"
        R"("4000000","","cpu/b,cmask=1/","5000","100.00")",
        "CPU1;1000000;;a;0,10%;5000;100,00;25,0;%  share\nCPU1;4000000;;cpu/b,cmask=1/;0,10%;5000;100,00;;\n",
        R"({"counter-value" : "1000000.0", "event" : "a", "metric-value" : 25.0, "metric-unit" : "%  share"})"
        "\n"
        R"({"counter-value" : "4000000.0", "event" : "cpu/b,cmask=1/", "pcnt-running" : 100.00, })",
        "\u00a0 1\u00a0000\u00a0000\u00a0 a\n\u00a0 4000000\u00a0\u00a0cpu/b,cmask=1/\n",
        "1000000 a:H\n4000000 cpu/b,cmask=1/H\n", "4000000 cpu/event=2,cmask=1/\n1000000 a\n"}) {
    EXPECT_EQ(judged(recording), "25 passed") << recording;
  }
}

TEST(Recording, ARepeatedEventIsTakenFromTheMetricsOwnGroup) {
  EXPECT_EQ(judged("100 d\n1 c # 25.0 % plain\n4 d\n", "plain"), "25 passed");
  EXPECT_EQ(judged("1 c # 10.0 % plain\n4 d\n10 d\n", "plain"), "10 passed");
  EXPECT_EQ(judged("1 c # 11.0 % plain\n4 d\n10 d\n", "plain"), "25 failed");
}

TEST(Recording, EachIntervalAndCpuIsJudged) {
  EXPECT_EQ(judged("1.000000000 CPU0 1 c\n1.000000000 CPU1 2 c\n1.000000000 CPU0 4 d\n1.000000000 CPU1 4 d\n"
                   "2.000000000 CPU0 9 c\n2.000000000 CPU0 4 d\n",
                   "plain"),
            "25 50 225 failed");
}

TEST(Recording, EachOfSeveralRunsIsJudged) {
  for (const char* recording : {"1 c\n4 d\n9 c\n4 d\n", "1 c\n4 d\nand after the patch:\n9 c\n4 d\n7 a\n",
                                "# started on Monday\n1,,c,5,100.00,,\n4,,d,5,100.00,,\n# started on "
                                "Monday\n4,,d,5,100.00,,\n9,,c,5,100.00,,\n"})
    EXPECT_EQ(judged(recording, "plain"), "25 225 failed") << recording;
  EXPECT_EQ(judged("1 c\n4 d\n<not counted> c\n<not counted> d\n2.0 seconds time elapsed\n", "plain"),
            "25 passed");
}

TEST(Recording, TheSummaryOfIntervalsIsNoPartOfTheirMean) {
  const Workspace work(toy({metric("m", "a")}));
  work.write({{"r", "1.000000000 10 a\n2.000000000 20 a\nPerformance counter stats for 'x':\n30 a\n"}});
  EXPECT_THAT(work.run({"live", "--recording", "r"}).out,
              HasSubstr("15.00  (mean of 2, from 10.00 to 20.00)"));
}

TEST(Recording, ARowServesOnlyTheLevelsThatItCounted) {
  const auto value = [](const std::string& formula, const std::string& recording) {
    const Workspace work(toy({metric("m", formula)}));
    work.write({{"r", recording}});
    return json::parse(work.run({"live", "-M", "m", "--recording", "r", "--format", "json"}).out)["values"];
  };
  EXPECT_EQ(value("a:k / a", "3 a:k\n1 a:u\n").size(), 0);
  EXPECT_EQ(
      value(
          "faults / a",
          R"({"pmetric-recording": 1, "cpuid": "", "built-in-workload": false, "names": ["a"], "literals": {}})"
          "\n1 faults:u\n4 pmetric_0:u\n")[0]["value"],
      0.25);
  EXPECT_EQ(value("a:G / a", "1 a:G\n4 a\n")[0]["value"], 0.25);
  EXPECT_EQ(value("minor\\-faults / faults", "1 minor-faults:u\n4 page-faults:u\n")[0]["value"], 0.25);
}

TEST(Judging, ToleranceFollowsTheRunningTime) {
  EXPECT_EQ(judged("104 c\n100 d\n", "plain"), "104 failed");
  EXPECT_EQ(judged("104 c (30.00%)\n100 d (30.00%)\n", "plain"), "104 inconclusive");
  EXPECT_EQ(judged("200 c (30.00%)\n100 d (30.00%)\n", "plain"), "200 failed");
  EXPECT_EQ(judged("5 c\n0 d\n", "plain"), "nan inconclusive");
  EXPECT_EQ(judged("5 c\n100 d\n", "guess"), "150 passed");
}

TEST(Judging, NamesTheConditionThatTheCountsBreak) {
  EXPECT_THAT(live("200 c\n100 d\n", "plain").out, HasSubstr("the counts break c <= d"));
}

TEST(Judging, AClaimIsTestedOnlyOnCountsThatMeetItsAssumptions) {
  const Workspace work(toy({metric("m", "a / b")}));
  const auto judge = [&](const std::string& recording) {
    work.write({{"pmetric.toml", "[[claim]]\nholds = 'm <= 1'\nassume = 'c > 5'\n"}, {"r", recording}});
    return work.run({"live", "--recording", "r"}).out;
  };
  EXPECT_THAT(judge("200 a\n100 b\n9 c\n"), HasSubstr("the counts break the claim 'm <= 1'"));
  for (const char* recording : {"200 a\n100 b\n1 c\n", "200 a\n100 b\n"})
    EXPECT_THAT(judge(recording), HasSubstr("Not checked: the claim 'm <= 1'"));
}

TEST(Judging, AFactIsTestedThoughNoProofUsesIt) {
  const Workspace work(toy({metric("m", "a:k + a")}));
  work.write({{"broken", "200 a:k\n100 a\n"}, {"kept", "50 a:k\n100 a\n"}});
  EXPECT_THAT(work.found({"live", "--recording", "broken"}), testing::ElementsAre("broken-relation m"));
  EXPECT_THAT(work.found({"live", "--recording", "kept"}), testing::IsEmpty());
}

TEST(Judging, AsksForALiteralAndNeverGuesses) {
  EXPECT_THAT(judged("1 c\n4 d\n", "by_smt"), HasSubstr("give --set '#smt_on=VALUE'"));
  EXPECT_EQ(json::parse(live("1 c\n4 d\n", "by_smt", "#SMT_on=1").out)["values"][0]["value"], 0.125);
}

TEST(Judging, NothingMeasuredIsNoPass) {
  EXPECT_THAT(judged("<not counted> c\n4 d\n", "plain"), HasSubstr("c was not counted"));
  EXPECT_THAT(judged("Dear all,\n3 patches follow in this series.\n"), HasSubstr("no counts of perf stat"));
}

TEST(Recording, VersionOneOfOurOwnOpens) {
  const std::string rows =
      R"(, "cpuid": "", "built-in-workload": false, "names": ["d"], "literals": {"#smt_on": 1}}
{"counter-value": "1", "unit": "", "event": "c", "pcnt-running": 100.0, "group": 1, "instances": 1}
4;;pmetric_0;100;100.00;;
)";
  EXPECT_EQ(judged(R"({"pmetric-recording": 1)" + rows, "by_smt"), "0.125 passed");
  EXPECT_THAT(judged(R"({"pmetric-recording": 2)" + rows, "by_smt"), HasSubstr("a later pmetric"));
}

TEST(Recording, EveryRealOneIsReadOrExplained) {
  REQUIRE_SHARED_DATA();
  const Path folder = sharedData() / "recordings";
  for (const json& item : json::parse(readFile(folder / "index.json"))) {
    std::vector<std::string> arguments{
        "live",        realTree("6.12"), "--perf", "6.12",
        "--recording", item["file"],     "--cpu",  item["cpu"].is_null() ? "icelake" : item["cpu"]};
    for (const auto& [name, value] : item["literals"].items())
      arguments.push_back(fmt::format("--set={}={}", name, value.dump()));
    const Outcome outcome = runIn(folder, arguments);
    EXPECT_TRUE(outcome.status == 0 || (outcome.status == 1 && !item["insane"].empty()) ||
                contains(outcome.err, "nothing was measured: "))
        << item["file"] << '\n'
        << outcome.out << outcome.err;
  }
}

}  // namespace
}  // namespace pmetric::test

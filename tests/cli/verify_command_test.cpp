#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.hpp"

namespace pmetric::test {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Files withMasks(const char* cpuid = "GenuineIntel-6-8F") {
  return toy(
      {metric("m", "a / b"), event("FP_ARITH_INST_RETIRED.ONE", "0xc7", {{"UMask", "0x1"}}),
       event("FP_ARITH_INST_RETIRED.BOTH", "0xc7", {{"UMask", "0x3"}}),
       event("UOPS_EXECUTED.CORE", "0xb1", {{"UMask", "0x2"}}),
       event("CODED.ONE", "0xd0", {{"UMask", "0x1"}}), event("CODED.THREE", "0xd0", {{"UMask", "0x3"}})},
      cpuid);
}

std::string verdictOn(const std::string& claim, const Files& files = withMasks()) {
  const Outcome outcome = Workspace(files).run({"verify", "--format", "json", "--prove", claim});
  return outcome.status == 2 ? outcome.err
                             : Json::parse(outcome.out)["results"][0]["verdict"].get<std::string>();
}

TEST(Facts, FollowFromEncodings) {
  for (const char* claim :
       {"a == cpu@event\\=1@", "cpu@a\\,cmask\\=3@ <= cpu@a\\,cmask\\=1@",
        "cpu@a\\,inv\\,cmask\\=1@ <= cpu@a\\,inv\\,cmask\\=2@", "cpu@a\\,cmask\\=1@k <= cycles", "a:u <= a",
        "cpu@event\\=0xb1\\,umask\\=1\\,cmask\\=1@ <= cycles",
        "FP_ARITH_INST_RETIRED.ONE <= FP_ARITH_INST_RETIRED.BOTH",
        "#num_packages <= #num_cpus & #num_cores >= 1", "#smt_on * #smt_on == #smt_on"}) {
    EXPECT_EQ(verdictOn(claim), "proved") << claim;
  }
}

TEST(Facts, ChainThroughEventsThatTheClaimLacks) {
  EXPECT_EQ(verdictOn(R"(topdown\-heavy\-ops <= slots)"), "proved");
  EXPECT_EQ(verdictOn(R"(topdown\-heavy\-ops <= topdown\-fe\-bound)"), "refuted");
}

TEST(Assumptions, ASettingThatIsRuledOutProvesNothing) {
  const Workspace work(toy({metric("m", "a / b if #smt_on else 1"), metric("n", "a if #smt_on else 0 - b")}));
  const Outcome off = work.run({"verify", "--set", "#smt_on=0", "-M", "m"});
  EXPECT_EQ(off.status, 0);
  EXPECT_THAT(off.out, Not(HasSubstr("not-constant")));
  EXPECT_THAT(work.run({"verify", "--set", "#smt_on=1", "-M", "n"}).out,
              testing::ContainsRegex("proved +range"));
}

TEST(Assumptions, ASettingIsCitedAndExcusesNoMetricThatIsAlwaysConstant) {
  const Workspace work(
      toy({metric("m", "a if #smt_on else 0 - b"), metric("k", "a / a * (2 if #smt_on else 1)")}));
  EXPECT_THAT(work.run({"verify", "--set", "#smt_on=1", "--prove", "m >= 0"}).out,
              HasSubstr("given #smt_on == 1"));
  EXPECT_THAT(work.found({"verify", "--set", "#smt_on=1"}), testing::ElementsAre("constant-metric k"));
}

TEST(Claims, OnAHybridAreAboutEachKindOfCore) {
  const Files files =
      toy({event("e", "0x10", {{"Unit", "cpu_core"}}), event("e", "0x20", {{"Unit", "cpu_atom"}})});
  const Json results =
      Json::parse(Workspace(files).run({"verify", "--format", "json", "--prove", "e:k <= e"}).out)["results"];
  ASSERT_EQ(results.size(), 2);
  for (const Json& result : results) EXPECT_EQ(result["verdict"], "proved");
}

TEST(Assumptions, OneThatIsBesideThePointHidesNoDeadArm) {
  const Workspace work(toy({metric("m", "a if b < 0 else c")}));
  EXPECT_THAT(work.found({"verify", "--assume", "b > 0"}), testing::ElementsAre("dead-arm m"));
}

TEST(Claims, AreNotPassedOverOnACpuWhereTheirMetricIsBroken) {
  Files files = toy({metric("m", "a / (a + b)")});
  files["x86/twin/events.json"] = files["x86/toy/events.json"];
  files["x86/twin/metrics.json"] = array({metric("m", "typo")});
  const Outcome outcome = Workspace(files).run({"verify", "--prove", "m <= 1"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("cannot be read on this CPU"), HasSubstr("x86/twin")));
}

TEST(Facts, StopWhereTheyWouldBeWrong) {
  for (const char* claim :
       {"cpu@a\\,inv\\,cmask\\=2@ <= cpu@a\\,inv\\,cmask\\=1@",
        "cpu@a\\,edge\\,cmask\\=2@ <= cpu@a\\,edge\\,cmask\\=1@", "cpu@a\\,any\\,cmask\\=1@ <= cycles",
        "cpu@a\\,cmask\\=1@ <= cycles:k", "cpu@a\\,eq\\,cmask\\=2@ <= cpu@a\\,eq\\,cmask\\=1@",
        "cpu@a\\,cmask\\=2@ <= cpu@b\\,cmask\\=1@", "a <= cycles", "a:k <= a:u", "CODED.ONE <= CODED.THREE",
        "imc_0@event\\=1@ == imc@event\\=1@", "imc_0@event\\=1@ == imc_1@event\\=1@", "imc@event\\=1@ == a",
        "arb@event\\=1\\,cmask\\=1@ <= cycles"}) {
    EXPECT_EQ(verdictOn(claim), "refuted") << claim;
  }
  EXPECT_EQ(
      verdictOn("FP_ARITH_INST_RETIRED.ONE <= FP_ARITH_INST_RETIRED.BOTH", withMasks("AuthenticAMD-25-1")),
      "refuted");
}

TEST(Facts, AreNotDrawnFromTermsThatChangeTheirMeaning) {
  for (const char* claim :
       {"cpu@a\\,cmask\\=2\\,config\\=0x800000@ <= cpu@a\\,cmask\\=1\\,config\\=0x800000@",
        "cpu@a\\,cmask\\=1\\,percore\\=1@ <= cycles", "cpu@a\\,cmask\\=256@ <= cycles",
        "cpu@a\\,edge\\,cmask\\=1@k <= cpu@a\\,edge\\,cmask\\=1@", "imc@event\\=1@k <= imc@event\\=1@",
        "cpu@FP_ARITH_INST_RETIRED.ONE\\,event\\=8@ <= cpu@FP_ARITH_INST_RETIRED.BOTH\\,event\\=8@",
        "cpu@UOPS_EXECUTED.CORE\\,cmask\\=1@ <= cycles",
        "cpu@event\\=0xb1\\,umask\\=2\\,cmask\\=1@ <= cycles"}) {
    EXPECT_EQ(verdictOn(claim), "refuted") << claim;
  }
  EXPECT_EQ(verdictOn("cpu@a\\,cmask\\=1@ <= cycles", withMasks("AuthenticAMD-25-1")), "refuted");
}

TEST(Facts, OfArmHoldOnlyForTheCoresThatPromiseThem) {
  const auto on = [](const std::string& id, const std::string& claim) {
    Files files =
        armToy({metric("m", "L2D_CACHE"), event("L2D_CACHE", "0x16"), event("L2D_CACHE_REFILL", "0x17"),
                event("LL_CACHE_RD", "0x36"), event("LL_CACHE_MISS_RD", "0x37")});
    files["arm64/mapfile.csv"] = "# MIDR\n0x00000000" + id + ",v1,acme/toy,core\n";
    return verdictOn(claim, files);
  };
  EXPECT_EQ(on("410fd0c0", "L2D_CACHE_REFILL <= L2D_CACHE"), "proved");
  EXPECT_EQ(on("410fd0a0", "L2D_CACHE_REFILL <= L2D_CACHE"), "refuted");
  EXPECT_EQ(on("460f0010", "L2D_CACHE_REFILL <= L2D_CACHE"), "refuted");
  EXPECT_EQ(on("410fd8e0", "LL_CACHE_MISS_RD <= LL_CACHE_RD"), "proved");
  EXPECT_EQ(on("410fd0c0", "LL_CACHE_MISS_RD <= LL_CACHE_RD"), "refuted");
}

TEST(Prove, ShowsTheFactsOrTheCounts) {
  const Workspace work(withMasks());
  const Outcome proved = work.run(
      {"verify", "--prove", "m <= 1", "--assume", "a <= c", "--assume", "c <= b", "--assume", "d <= b"});
  EXPECT_EQ(proved.status, 0);
  EXPECT_THAT(proved.out, AllOf(HasSubstr("given a <= c, from --assume"), HasSubstr("given c <= b"),
                                Not(HasSubstr("d <= b"))));
  const Outcome refuted = work.run({"verify", "--prove", "m <= 1"});
  EXPECT_EQ(refuted.status, 1);
  EXPECT_THAT(refuted.out, AllOf(HasSubstr("with a = 2, b = 1"), HasSubstr("its sides are 2 and 1")));
  EXPECT_EQ(work.run({"verify", "--prove", "m * #smt_on == 0", "--set", "#SMT_on=0"}).status, 0);
  EXPECT_EQ(verdictOn("a % 2 < 2"), "unknown");
  EXPECT_EQ(work.run({"verify", "--prove", "a % 2 < 2"}).status, 1);
}

TEST(Prove, RefusesWhatWouldProveAnything) {
  const Workspace work(withMasks());
  const Outcome contradiction =
      work.run({"verify", "--prove", "m < 0", "--assume", "a:k > a", "--assume", "c > 1"});
  EXPECT_EQ(contradiction.status, 2);
  EXPECT_THAT(contradiction.err, AllOf(HasSubstr("'a:k > a' (--assume)"),
                                       HasSubstr("'a:k <= a' (the encodings"), Not(HasSubstr("c > 1"))));
  EXPECT_THAT(work.run({"verify", "--prove", "m < 0", "--assume", "b == 0"}).err,
              HasSubstr("defined for no counts"));
  EXPECT_EQ(work.run({"verify", "--assume", "1 > 2"}).status, 2);
  EXPECT_THAT(verdictOn("typo < 1"), HasSubstr("unknown event 'typo'"));
  EXPECT_THAT(verdictOn("m + 1"), HasSubstr("claims nothing"));
  EXPECT_THAT(verdictOn("0 <= m <= 1"), HasSubstr("write 'a < b & b < c'"));
}

TEST(Config, HoldsFactsAndContracts) {
  const Workspace work(toy({metric("m", "a / b", {{"ScaleUnit", "100%"}})}));
  work.write({{"pmetric.toml", "[[claim]]\ncpu = 'toy'\nholds = 'm <= 1'\n"}});
  EXPECT_THAT(work.run({"check", "x86/toy"}).out, HasSubstr("pmetric.toml:3:9: error: the claim is false"));
  work.write(
      {{"pmetric.toml", "[[fact]]\nholds = 'a <= b'\nsource = 'the manual'\n[[claim]]\nholds = 'm <= 1'\n"}});
  const Outcome outcome = work.run({"check", "--results"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("proved      range: within 0-100%"),
                                 HasSubstr("given a <= b, from the manual")));
  work.write({{"pmetric.toml", "[[claim]]\ncpu = 'toy'\nholds = 'gone <= 1'\n"}});
  EXPECT_EQ(work.run({"check"}).status, 1) << "a contract on a metric that was deleted";
}

TEST(Check, ReportsAFaultOnceAndCountsWhatItCouldNotDecide) {
  const Workspace work(toy({metric("m", "100 * a / b", {{"ScaleUnit", "100%"}})}));
  EXPECT_THAT(work.run({"verify"}).out, HasSubstr("[scale-mismatch]"));
  EXPECT_THAT(work.run({"check"}).out, AllOf(HasSubstr("[percent-scale]"), HasSubstr("\n1 warning.")));
  EXPECT_EQ(work.run({"check", "--fail-on", "error"}).status, 0);
  work.write(toy({metric("m", "(a % 1) / b")}));
  EXPECT_THAT(work.run({"check"}).out, HasSubstr("unknown     not-constant"));
  EXPECT_EQ(work.run({"check"}).status, 0);
  EXPECT_EQ(work.run({"check", "--fail-on", "unknown"}).status, 1);
}

TEST(Verify, DumpsItsQueries) {
  const Workspace work(toy({metric("../m", "min(a, 0)")}));
  work.run({"verify", "--dump-smt", "smt"});
  const auto files = DiskFiles().list(work.path() / "smt");
  ASSERT_FALSE(files.empty());
  EXPECT_THAT(work.read("smt/" + files[0].name), AllOf(HasSubstr("; x0 is a\n"), HasSubstr("(check-sat")));
}

TEST(Verify, DecidesTheClaimsAboutLinux) {
  REQUIRE_SHARED_DATA();
  for (const Json& item : Json::parse(readFile(sharedData() / "claims.json"))) {
    std::vector<std::string> arguments{"verify",    "--format=json", "--perf=6.12", "--cpu",
                                       item["cpu"], "--prove",       item["claim"]};
    for (const Json& assumption : item["assume"]) arguments.insert(arguments.end(), {"--assume", assumption});
    EXPECT_EQ(Json::parse(runIn(realTree("6.12"), arguments).out)["results"][0]["verdict"], item["verdict"])
        << item;
  }
}

TEST(Verify, GivesTheSameOutputOnAnyNumberOfThreads) {
  REQUIRE_SHARED_DATA();
  const auto output = [](const char* jobs) {
    return runIn(realTree("6.12"),
                 {"check", "--format=json", "--cpu=haswell,haswellx,broadwell,power9", jobs})
        .out;
  };
  EXPECT_TRUE(output("-j1") == output("-j4"));
}

}  // namespace
}  // namespace pmetric::test

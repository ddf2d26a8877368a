#include <gmock/gmock.h>

#include "lint/lint.hpp"
#include "tests/support/toy.hpp"

namespace pmetric::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// The rule that a formula breaks on a CPU with a few uncore events, or "".
std::string faultOf(const std::string& formula, const char* perf = "6.12",
                    const char* cpuid = "GenuineIntel-6-8F") {
  const auto found = lintLabels(
      toy({metric("m", formula), metric("inner", "a / b"), event("UNC_M_RD", "0x4", {{"Unit", "iMC"}}),
           event("UNC_FREE", "0xff", {{"Unit", "imc_free_running_0"}}),
           event("UNC_ARB_RD", "0x1", {{"Unit", "ARB"}})},
          cpuid),
      perf);
  return found.empty() ? "" : found[0].substr(0, found[0].find(' '));
}

TEST(Names, AcceptsEveryFormThatPerfOpens) {
  for (const char* formula : {"A",
                              "a:k",
                              "a:ppp",
                              "a:R",
                              "cpu@a@k",
                              "cpu@A\\,cmask\\=1\\,inv@",
                              "cpu@event\\=a@",
                              "a@cmask\\=1@",
                              "cpu@event\\=0x3c\\,umask\\=0@",
                              "r01c4",
                              "cpu@r0x1c4@",
                              "cycles",
                              "faults:u",
                              "cpu@branch\\-misses@u",
                              "L1\\-dcache\\-load\\-misses",
                              "duration_time",
                              "TSC",
                              "msr@tsc@",
                              "slots",
                              "topdown\\-retiring",
                              "power@energy\\-pkg@",
                              "imc@UNC_M_RD@",
                              "uncore_imc_3@UNC_M_RD@",
                              "imc_0@event\\=0@",
                              "imc@cas_count_read@",
                              "imc_free_running@UNC_FREE@",
                              "cha_0@event\\=1\\,thresh\\=1@",
                              "software@task\\-clock\\,name\\=task\\-clock@",
                              "a * source_count(UNC_M_RD)",
                              "a * #SMT_on",
                              "gone if has_event(gone) else a"}) {
    EXPECT_EQ(faultOf(formula), "") << formula;
  }
}

TEST(Names, ReportsEachKindOfFault) {
  EXPECT_EQ(faultOf("gone if has_event(a) else a"), "unknown-event");
  EXPECT_EQ(faultOf("DURATION_TIME"), "unknown-event");
  EXPECT_EQ(faultOf("r0x1c4"), "unknown-event");
  EXPECT_EQ(faultOf("msr@tcs@"), "unknown-event");
  EXPECT_EQ(faultOf("UNC_M_RDD@thresh\\=1@"), "unknown-event");
  EXPECT_EQ(faultOf("iner"), "unknown-metric");
  EXPECT_EQ(faultOf("INNER"), "wrong-case");
  EXPECT_EQ(faultOf("imc@UNC_FREE@"), "wrong-pmu");
  EXPECT_EQ(faultOf("cpu_core@a@"), "wrong-pmu");
  EXPECT_EQ(faultOf("armv8_pmuv3_0@event\\=1@"), "unknown-pmu");
  EXPECT_EQ(faultOf("cpu@a\\,thresh\\=1@"), "unknown-term");
  EXPECT_EQ(faultOf("cpu@a\\,cmask@"), "malformed-event");
  EXPECT_EQ(faultOf("cpu@a\\,cmask\\=one@"), "malformed-event");
  EXPECT_EQ(faultOf("cpu@a"), "malformed-event");
  EXPECT_EQ(faultOf("cpu@a@:k"), "malformed-event");
  EXPECT_EQ(faultOf("source_count(inner)"), "malformed-event");
  EXPECT_EQ(faultOf("a:kk"), "unknown-modifier");
  EXPECT_EQ(faultOf("a * #slots"), "unknown-literal");
  EXPECT_EQ(faultOf("a % 0"), "syntax-error");
}

TEST(Names, DependOnTheReleaseAndTheModel) {
  EXPECT_EQ(faultOf("a:R", "6.1"), "unknown-modifier");
  EXPECT_EQ(faultOf("a * #NUM_CPUS"), "unknown-literal");
  EXPECT_EQ(faultOf("a * #NUM_CPUS", "7.0"), "");
  EXPECT_EQ(faultOf("msr@tsc\\,cpu\\=cpu_core@"), "unknown-term");
  EXPECT_EQ(faultOf("msr@tsc\\,cpu\\=cpu_core@", "7.0"), "");
  EXPECT_EQ(faultOf("cstate_core@c3\\-residency@", "6.12", "GenuineIntel-6-7[DE]"), "not-in-driver");
  EXPECT_EQ(faultOf("cstate_core@c3\\-residency@", "6.12", "GenuineIntel-6-(7D|55)"), "")
      << "one of its models has it";
  EXPECT_EQ(faultOf("cstate_core@c3\\-residency@", "6.12", "GenuineIntel-19-1"), "")
      << "a model that we do not know";
  EXPECT_EQ(faultOf("UNC_ARB_RD@thresh\\=1@", "6.12", "GenuineIntel-6-5E"), "not-in-driver");
  EXPECT_EQ(faultOf("UNC_ARB_RD@cmask\\=1@", "6.12", "GenuineIntel-6-5E"), "");
}

TEST(Names, HybridCoresAreScopesOfTheirOwn) {
  const Keys core{{"Unit", "cpu_core"}};
  const Keys atom{{"Unit", "cpu_atom"}};
  const Files files =
      toy({event("big", "0x9", core), event("both", "0x8", core), event("both", "0x7", atom),
           metric("same", "both", core), metric("same", "cpu_atom@both@", atom),
           metric("only", "big + same", core), metric("anywhere", "big + both"), metric("m1", "big", atom),
           metric("m2", "cpu_core@big@", atom), metric("m3", "cpu@both@", core), metric("m4", "only", atom),
           metric("m5", "cpu_atom@topdown\\-mem\\-bound@", atom)});
  EXPECT_THAT(lintLabels(files), ElementsAre("wrong-pmu m1", "wrong-pmu m2", "wrong-pmu m3",
                                             "unknown-metric m4", "unknown-event m5"));
}

TEST(Names, SysMetricsCannotReferToTheirSiblings) {
  const Keys soc{{"Unit", "imx8_ddr"}, {"Compat", "soc"}};
  Files files = armToy({event("own", "0x1")});
  files["arm64/acme/soc/sys/m.json"] = array({metric("bytes_in", "imx8_ddr0@axid\\-read\\,axi_id\\=1@", soc),
                                              metric("twice", "2 * bytes_in", soc),
                                              metric("lost", "imx8_ddr0@write@", {{"Unit", "imx8_ddr"}})});
  EXPECT_THAT(lintLabels(files), ElementsAre("unknown-metric twice", "incomplete-entry lost"));
}

TEST(Names, FirmwareEventsAreCountedAsNotChecked) {
  const Tree tree =
      load({{"powerpc/mapfile.csv", "#\n0x0080[[:xdigit:]]{4},1,p,core\n"},
            {"powerpc/p/m.json",
             array({metric("m", "hv_24x7@PM_ANY\\,chip\\=?@"), metric("n", "hv_24x7@PM_ANY\\,chp\\=?@")})}});
  const LintResult result = lint(tree, {});
  EXPECT_THAT(labels(result.findings), ElementsAre("unknown-term n"));
  EXPECT_EQ(result.uncheckedNames.size(), 1);
}

TEST(Cycles, EachKnotIsOneFindingWithItsPath) {
  const Tree tree = load(toy({metric("IPC", "a / b"), metric("M1", "IPC + M2"), metric("M2", "IPC + M1"),
                              metric("user", "M1 + 1"), metric("self", "1 / self")}));
  const auto findings = lint(tree, {}).findings;
  ASSERT_THAT(labels(findings, Severity::Note), ElementsAre("dependency-cycle M1", "dependency-cycle self"));
  EXPECT_EQ(findings[0].message, "dependency cycle: M1 -> M2 -> M1");
  EXPECT_EQ(findings[1].message, "dependency cycle: self -> self");
}

TEST(Cycles, ADiamondIsNoneAndDepthIsNoLimit) {
  EXPECT_THAT(lintLabels(toy({metric("top", "l + r"), metric("l", "base + a"), metric("r", "base + b"),
                              metric("base", "c")})),
              IsEmpty());
  std::vector<std::string> chain;
  for (int link = 0; link < 20'000; ++link)
    chain.push_back(metric(fmt::format("m{}", link), fmt::format("m{} + a", link + 1)));
  chain.push_back(metric("m20000", "b"));
  EXPECT_THAT(lintLabels(toy(chain)), IsEmpty());
  chain.back() = metric("m20000", "m0");
  EXPECT_THAT(lintLabels(toy(chain)), ElementsAre("dependency-cycle m0"));
}

TEST(Quiet, DependantsOfABrokenMetricOrFileSayNothing) {
  EXPECT_THAT(lintLabels(toy(
                  {metric("bad", "a +"),
                   metric("user", "100 * bad", {{"ScaleUnit", "100%"}, {"MetricThreshold", "user > bad"}})})),
              ElementsAre("syntax-error bad"));
  EXPECT_THAT(lintLabels(toy({R"({"Metricname": "inner", "MetricExpr": "a"})", metric("user", "inner")})),
              ElementsAre("unknown-key"));
  Files files = toy({metric("m", "a / b"), metric("n", "a / typo")});
  files["x86/toy/events.json"] = R"([{"EventName": "a" "EventCode": "1"}, {"EventName": "b"}])";
  EXPECT_THAT(lintLabels(files), ElementsAre("invalid-json", "unknown-event n"));
  files["x86/toy/events.json"] = R"([{"EventName": "a", "Ev)";
  EXPECT_THAT(lintLabels(files), ElementsAre("invalid-json"));
}

}  // namespace
}  // namespace pmetric::test

#include "tests/made_up_pmu/made_up_pmu.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.hpp"

namespace pmetric::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Not;

/// A machine with four CPUs in two packages, whose drivers are tests/made_up_pmu/preload.cpp.
class MadeUpMachine : public Workspace {
 public:
  explicit MadeUpMachine(const std::vector<std::string>& entries, bool hasOneCore = true)
      : Workspace(toy(entries)) {
    write({{"sys/devices/system/cpu/online", "0-3"}});
    for (int cpu = 0; cpu < 4; ++cpu)
      write({{fmt::format("sys/devices/system/cpu/cpu{}/topology/physical_package_id", cpu),
              std::to_string(cpu / 2)}});
    if (hasOneCore) addPmu("cpu", made_up::core);
  }

  void addPmu(const std::string& name, uint32_t type, Files files = {}) const {
    files.insert({{"type", std::to_string(type)},
                  {"format/event", "config:0-15"},
                  {"format/chip", "config:0-3"},
                  {"events/slots", "event=0x400"},
                  {"events/topdown-retiring", "event=0x8001"}});
    for (const auto& [file, text] : files)
      write({{fmt::format("sys/bus/event_source/devices/{}/{}", name, file), text + "\n"}});
  }

  /// `stores` is on the PATH.
  Outcome inside(const std::string& command) const {
    return shell(
        fmt::format("rm -f log; export PATH=\"$PATH\":'{0}/tests' LD_PRELOAD='{0}/tests/libmade_up_pmu.so' "
                    "SYSFS_PATH=$PWD/sys PERF_CPUID=GenuineIntel-6-8F-0 MADE_UP_PMU_LOG=log; {1}",
                    PMETRIC_BINARY_DIR, command));
  }

  std::map<std::string, double> values(const std::string& arguments) const {
    const Outcome outcome = inside("pmetric live x86 --report json=report " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.out;
    std::map<std::string, double> all;
    const json report = json::parse(read("report"));
    for (const json& value : report["values"]) all[value["metric"]] = value["value"];
    return all;
  }

  double countedByPerf(const std::string& arguments) const {
    const Outcome outcome = inside("perf stat -x, -o counted -e " + arguments + "; tail -n 1 counted");
    EXPECT_EQ(outcome.status, 0) << outcome.out;
    return std::strtod(outcome.out.c_str(), nullptr);
  }
};

std::string raw(int code) {
  return fmt::format("cpu@event\\={:#x}@", code);
}

TEST(MadeUpPmu, BreakpointsCountExactlyAsUnderPerf) {
  const MadeUpMachine machine({metric("first", "a"), metric("share", "b / a", {{"ScaleUnit", "100%"}})});
  EXPECT_EQ(machine.values("-- stores"), (std::map<std::string, double>{{"first", 1000}, {"share", 25}}));
  EXPECT_EQ(machine.countedByPerf("cpu/event=1/ stores"), 1000);
  EXPECT_EQ(machine.values("-r 3 -- sh -c 'stores; stores'")["first"], 2000);
}

TEST(MadeUpPmu, IntervalsAddUpToTheWholeRun) {
  const MadeUpMachine machine({metric("first", "a")});
  machine.values("-I 50 -- sh -c 'stores; sleep 0.2; stores'");
  const json values = json::parse(machine.read("report"))["values"];
  double total = 0;
  for (const json& value : values) total += value["value"].get<double>();
  EXPECT_GE(values.size(), 2);
  EXPECT_EQ(total, 2000);
}

TEST(MadeUpPmu, ACountThatRanForAQuarterOfTheTimeIsScaledAsUnderPerf) {
  const MadeUpMachine machine({metric("first", "a")}, false);
  if (machine.shell("taskset -c 0 true; taskset -c 1 true").status != 0) GTEST_SKIP() << "needs CPUs 0 and 1";
  machine.addPmu("cpu", made_up::bigCore);
  EXPECT_THAT(machine.values("--save saved -- stores moving")["first"], DoubleNear(1000, 400));
  EXPECT_THAT(machine.countedByPerf("cpu/event=1/ stores moving"), DoubleNear(1000, 400));
  EXPECT_THAT(json::parse(split(machine.read("saved"), '\n').at(1))["pcnt-running"].get<double>(),
              DoubleNear(30, 15));
}

TEST(MadeUpPmu, ATaskThatMovesBetweenKindsOfCoreIsCountedOnce) {
  const MadeUpMachine machine({metric("first", "a")}, false);
  if (machine.shell("taskset -c 0 true; taskset -c 1 true").status != 0) GTEST_SKIP() << "needs CPUs 0 and 1";
  machine.addPmu("armv8_big", made_up::bigCore, {{"cpus", "0"}});
  machine.addPmu("armv8_little", made_up::littleCore, {{"cpus", "1"}});
  EXPECT_THAT(machine.values("-- stores moving")["first"], DoubleNear(1000, 20));
}

TEST(MadeUpPmu, AHybridMetricOpensOnlyOnItsOwnCore) {
  const MadeUpMachine machine(
      {event("e", "0x10", {{"Unit", "cpu_core"}}), event("e", "0x20", {{"Unit", "cpu_atom"}}),
       metric("big", "e", {{"Unit", "cpu_core"}}), metric("little", "e", {{"Unit", "cpu_atom"}})},
      false);
  machine.addPmu("cpu_core", made_up::bigCore, {{"cpus", "0-1"}});
  machine.addPmu("cpu_atom", made_up::littleCore, {{"cpus", "2-3"}});
  EXPECT_EQ(machine.values("-a -- true"), (std::map<std::string, double>{{"big", 32001}, {"little", 64005}}));
}

TEST(MadeUpPmu, AGroupThatDoesNotFitIsSplitButForTheTopdownEvents) {
  const MadeUpMachine machine(
      {metric("sum", fmt::format("{} + {} + {} + {} + topdown\\-retiring", raw(4), raw(5), raw(6), raw(7)))});
  EXPECT_EQ(machine.values("-- true")["sum"], 23000);
  EXPECT_THAT(machine.read("log"), AllOf(HasSubstr("event 4 under 4\n"), HasSubstr("event 7 under 7\n"),
                                         testing::EndsWith("event 8001 under 400\n")));
}

TEST(MadeUpPmu, AnEventThatIsRefusedFailsOnlyItsOwnMetric) {
  const MadeUpMachine machine(
      {metric("sound", raw(4) + " / " + raw(5)),
       metric("faulty", fmt::format("{} / {} + {} / {}", raw(4), raw(5), raw(made_up::refused), raw(5)))});
  const Outcome outcome = machine.inside("pmetric live x86 -- true");
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("the kernel refuses cpu/event=0xbad/"), HasSubstr("1 passed, 1 failed")));
  EXPECT_THAT(machine.read("log"), Not(HasSubstr("event 5 under 5")));
}

TEST(MadeUpPmu, AGroupThatNeverRunsIsAFindingOnlyInALongRun) {
  const MadeUpMachine machine({metric("m", raw(made_up::starved))});
  EXPECT_THAT(machine.inside("pmetric live x86 -- sleep 0.6").out, HasSubstr("[never-ran]"));
  machine.write({{"r", "<not counted> cpu/event=0x77/\n0.1 seconds time elapsed\n"}});
  EXPECT_EQ(machine.run({"live", "x86", "--recording", "r"}).status, 2);
}

TEST(MadeUpPmu, UncoreEventsOpenOnEachInstanceAndOnTheCpusOfItsMask) {
  const MadeUpMachine machine(
      {event("u", "0x5", {{"Unit", "iMC"}}), metric("total", "u"), metric("boxes", "source_count(u)")});
  for (const uint32_t box : {0, 1})
    machine.addPmu(fmt::format("uncore_imc_{}", box), made_up::firstUncore + box, {{"cpumask", "0,2"}});
  EXPECT_EQ(machine.values("-a -- true"), (std::map<std::string, double>{{"total", 20004}, {"boxes", 2}}));
  EXPECT_THAT(machine.inside("pmetric live x86 -- true").out, HasSubstr("add -a"));
}

TEST(MadeUpPmu, APerPkgEventIsCountedOnceInEachPackage) {
  const MadeUpMachine machine({event("u", "0x5", {{"Unit", "iMC"}, {"PerPkg", "1"}}), metric("total", "u")});
  machine.addPmu("uncore_imc", made_up::firstUncore, {{"cpumask", "0-3"}});
  EXPECT_EQ(machine.values("-a -- true")["total"], 10002);
}

TEST(MadeUpPmu, AQuestionMarkIsEachChip) {
  const MadeUpMachine machine({metric("m", "hv_24x7@e\\,chip\\=?@")});
  machine.write({{"x86/toy/events.json", "[]"}, {"sys/devices/hv_24x7/interface/sockets", "2"}});
  machine.addPmu("hv_24x7", made_up::firstUncore, {{"cpumask", "0"}, {"events/e", "event=0x10,chip=?"}});
  machine.shell("mv x86/toy lone; rm -r x86; mv lone x86; rm x86/events.json");
  EXPECT_EQ(machine.values("-a -- true"), (std::map<std::string, double>{{"m_0", 16000}, {"m_1", 17000}}));
}

TEST(MadeUpPmu, PassesShareTheGroupsOut) {
  const MadeUpMachine machine({metric("m", raw(4) + " / " + raw(8)), metric("n", raw(5) + " / " + raw(10))});
  EXPECT_EQ(machine.values("--passes 2 -- sh -c 'echo run >> log'"),
            (std::map<std::string, double>{{"m", 0.5}, {"n", 0.5}}));
  EXPECT_THAT(machine.read("log"), testing::MatchesRegex("(pmu[^\n]*\npmu[^\n]*\nrun\n){2}"));
}

TEST(MadeUpPmu, ARateHasTheTimeOfItsOwnPass) {
  // Each event gives the same count in any run, and the second run is the long one.
  const MadeUpMachine machine({metric("first", "duration_time * " + raw(4) + " / 4000"),
                               metric("second", "duration_time * " + raw(5) + " / 5000")});
  auto seconds = machine.values("--passes 2 -- sh -c '[ -e ran ] && sleep 1; touch ran'");
  EXPECT_LT(seconds["first"], seconds["second"]);
  EXPECT_GE(seconds["second"], 1);
}

TEST(MadeUpPmu, AnUncorePmuIsMissingOnlyWhereTheCoreHasOne) {
  const std::vector entries{event("u", "0x5", {{"Unit", "iMC"}}), metric("total", "u")};
  EXPECT_THAT(MadeUpMachine(entries).inside("pmetric live x86 -a -- true").out,
              HasSubstr("[missing-on-machine]"));
  const Outcome guest = MadeUpMachine(entries, false).inside("pmetric live x86 -a -- true");
  EXPECT_EQ(guest.status, 2);
  EXPECT_THAT(guest.out, AllOf(HasSubstr("usual in a virtual machine"), HasSubstr(" 0 failed")));
}

TEST(MadeUpPmu, TooFewDescriptorsAreNoFaultOfTheFiles) {
  std::vector<std::string> metrics;
  for (int code = 0x10; code < 0x50; ++code) metrics.push_back(metric(fmt::format("m{}", code), raw(code)));
  const MadeUpMachine machine(metrics);
  EXPECT_THAT(machine.inside("ulimit -Sn 30; pmetric live x86 -- true").out, HasSubstr("64 passed"));
  EXPECT_THAT(machine.inside("ulimit -n 30; pmetric live x86 -- true").out,
              AllOf(HasSubstr("too few file descriptors"), HasSubstr(" 0 failed")));
}

TEST(MadeUpPmu, ALatencyIsTheMeanThatTheFilesGive) {
  const MadeUpMachine machine({R"({"EventName": "e", "EventCode": "0x4", "RetirementLatencyMean": 2.5})",
                               metric("cost", "e * e:R"), metric("unlisted", "c * c:R")});
  EXPECT_EQ(machine.values("-- true"), (std::map<std::string, double>{{"cost", 10000}}));
  EXPECT_THAT(machine.read("report"),
              AllOf(HasSubstr("latencies were not measured"), HasSubstr("needs sampling")));
}

}  // namespace
}  // namespace pmetric::test

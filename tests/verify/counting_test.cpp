#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.hpp"
#include "verify/live/counting/cpu_id.hpp"
#include "verify/live/counting/encoder.hpp"

namespace pmetric::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const Files software{{"m/metrics.json", array({metric("faults_seen", "page\\-faults"),
                                               metric("too_large", "7 * minor\\-faults / page\\-faults",
                                                      {{"ScaleUnit", "100%"}}),
                                               metric("absent", "no_such_pmu@event\\=1@ / page\\-faults")})}};

double firstValue(const Outcome& outcome) {
  return json::parse(outcome.out)["values"][0]["value"];
}

TEST(Counting, TheBuiltInWorkloadHasItsKnownPageFaults) {
  const Workspace work(software);
  const double pages = 128.0 * 1024 * 1024 / static_cast<double>(sysconf(_SC_PAGESIZE));
  const Outcome counted = work.shell("pmetric live m -M faults_seen --save saved --format json");
  EXPECT_THAT(firstValue(counted), testing::AllOf(testing::Ge(pages), testing::Le(2.1 * pages)));
  EXPECT_EQ(
      firstValue(work.run({"live", "m", "-M", "faults_seen", "--recording", "saved", "--format", "json"})),
      firstValue(counted));
}

TEST(Counting, JudgesACommandThatRunsOnce) {
  const Workspace work(software);
  const Outcome outcome = work.shell("pmetric live m -- sh -c 'echo run >> log; sleep 0.1; exit 3'");
  EXPECT_EQ(outcome.status, 1);
  for (const char* part : {"above 100% [impossible-value]", "no PMU 'no_such_pmu' [missing-on-machine]",
                           "sh exited with status 3"})
    EXPECT_THAT(outcome.out, HasSubstr(part));
  EXPECT_EQ(work.read("log"), "run\n");
  work.shell("pmetric live m -r 2 -- sh -c 'echo run >> log'");
  EXPECT_EQ(work.read("log"), "run\nrun\nrun\n");
  EXPECT_THAT(work.shell("pmetric live m -- no-such-command").out, HasSubstr("cannot run no-such-command"));
}

TEST(Counting, AnInterruptReportsTheCountsAndLeavesNothingRunning) {
  const Workspace work(software);
  const Outcome outcome =
      work.shell("pmetric live m -M faults_seen -- sh -c 'sleep 600 & echo $! > pid; kill -INT $PPID; wait'");
  EXPECT_THAT(outcome.out, HasSubstr("Interrupted"));
  EXPECT_THAT(outcome.out, HasSubstr("1 passed"));
  EXPECT_NE(work.shell("grep -qs '^State:.S' /proc/$(cat pid)/status").status, 0);
}

TEST(Counting, AScriptRecordsWithTheTargetsOwnPerf) {
  const Workspace work(software);
  const Outcome made =
      work.shell("pmetric live m -M too_large --script > script && sh script recorded sleep 0.1");
  EXPECT_EQ(made.status, 0) << made.out;
  EXPECT_THAT(work.found({"live", "m", "-M", "too_large", "--recording", "recorded"}),
              testing::ElementsAre("impossible-value too_large"));
}

TEST(Counting, AScriptOverwritesNoFile) {
  const Workspace work(software);
  work.write({{"workload", "mine"}});
  EXPECT_EQ(work.shell("pmetric live m --script > script; sh script workload true").status, 2);
  EXPECT_EQ(work.read("workload"), "mine");
}

TEST(Counting, ARecordingKeepsWhatWentWrongAndNeedsARun) {
  const Workspace work(software);
  EXPECT_EQ(work.shell("pmetric live m --save saved -- no-such-command").status, 2);
  EXPECT_EQ(work.shell("pmetric live m -M faults_seen --save saved -- false").status, 1);
  const Outcome replayed = work.run({"live", "m", "-M", "faults_seen", "--recording", "saved"});
  EXPECT_EQ(replayed.status, 1);
  EXPECT_THAT(replayed.out, HasSubstr("false exited with status 1"));
}

TEST(Counting, SoftwareEventsAgreeWithPerf) {
  const Workspace work(software);
  const std::string workload = " -- dd if=/dev/zero of=/dev/null bs=16M count=1 conv=swab status=none";
  const double perfs = std::stod(work.shell("perf stat -x, -e page-faults" + workload).out);
  EXPECT_NEAR(firstValue(work.shell("pmetric live m -M faults_seen --format json" + workload)), perfs,
              0.2 * perfs);
}

TEST(Counting, TheTscAgreesWithPerf) {
  const Workspace work({{"m/metrics.json", array({metric("rate", "msr@tsc@ / task\\-clock")})}});
  const std::string workload = " -- dd if=/dev/zero of=/dev/null bs=1M count=3000 status=none";
  const Outcome perfs =
      work.shell("perf stat -x, -e msr/tsc/ -o counts" + workload +
                 "; awk -F, '$1 ~ /^[0-9]/ { print $1 / $4; found = 1 } END { exit !found }' counts");
  const Outcome ours = work.shell("pmetric live m --format json" + workload);
  // Where perf cannot count it, for lack of the PMU or of rights, we must not pass it either.
  ASSERT_EQ(ours.status == 0, perfs.status == 0) << ours.out << perfs.out;
  if (ours.status != 0) return;
  EXPECT_NEAR(firstValue(ours), std::stod(perfs.out), 0.1 * std::stod(perfs.out));
}

TEST(Counting, AnOrdinaryUserIsToldWhatToChange) {
  const Workspace work(software);
  const int paranoia = std::stoi(Machine::read("/proc/sys/kernel/perf_event_paranoid"));
  const auto isTold = [&](const std::string& options) {
    return contains(
        work.shell(withoutRootsRights() + "pmetric live m -M faults_seen " + options + " -- true").out,
        "kernel.perf_event_paranoid");
  };
  EXPECT_EQ(isTold(""), paranoia >= 2);
  EXPECT_EQ(isTold("-a"), paranoia >= 1);
}

TEST(Counting, EveryReportFormatHasTheFindingAndLeavesTheCommandsOutputOut) {
  const Workspace work(software);
  for (const std::string format : {"text", "json", "sarif", "github", "gitlab", "junit"}) {
    work.shell(
        fmt::format("pmetric live m --format {0} --report {0}=file -- echo own output > printed", format));
    EXPECT_THAT(work.read("file"), HasSubstr("impossible-value")) << format;
    EXPECT_EQ(work.read("printed"), (format == "text" ? "own output\n" : "") + work.read("file"));
  }
}

TEST(CpuId, IsReadAsPerfReadsItOnEachArchitecture) {
  const auto idOf = [](const Files& proc) { return cpuIdFrom(Workspace(proc).path()); };
  EXPECT_EQ(
      idOf({{"cpuinfo",
             "processor\t: 0\nvendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 143\nstepping\t: 8\n"}}),
      "GenuineIntel-6-8F-8");
  EXPECT_EQ(idOf({{"cpuinfo", "processor\t: 0\nrevision\t: 2.0 (pvr 0080 0200)\n"}}), "0x00800200");
  EXPECT_EQ(idOf({{"cpuinfo", "processor : 0\nmvendorid : 0x489\nmarchid : 0x7\nmimpid : 0x0\n"}}),
            "0x489-0x7-0x0");
  EXPECT_EQ(idOf({{"cpuinfo", "vendor_id : IBM/S390\n"},
                  {"sysinfo",
                   "Manufacturer:  IBM\nType:    3931\n\nModel:   703      A01\nModel Capacity: 703 1\n"},
                  {"service_levels",
                   "CPU-MF: Counter facility: version=3.7 authorization=002f\nCPU-MF: Sampling\n"}}),
            "IBM,3931,703,A01,3.7,002f");
}

/// "type:config:config1" on each PMU of a made-up machine, or what it lacks.
std::string encoded(const std::string& name) {
  Files files;
  for (const auto& [file, text] : Files{{"cpu/type", "4"},
                                        {"cpu/format/event", "config:0-7,32-35"},
                                        {"cpu/format/cmask", "config:24-31"},
                                        {"cpu/format/ldlat", "config1:0-15"},
                                        {"cpu/events/slots", "event=0x44"},
                                        {"uncore_imc_0/type", "20"},
                                        {"uncore_imc_0/format/event", "config:0-7"},
                                        {"uncore_imc_1/type", "21"},
                                        {"uncore_imc_1/format/event", "config:0-7"},
                                        {"uncore_imc_free_running_0/type", "22"},
                                        {"uncore_imc_free_running_0/format/event", "config:0-7"}})
    files["bus/event_source/devices/" + file] = text;
  const Workspace sysfs(files);
  const Machine machine(sysfs.path(), "");
  const Tree tree =
      load(toy({event("wide", "0x1a0"), event("u", "0x5", {{"Unit", "iMC"}}), metric("m", name)}));
  const Cpu& cpu = tree.cpus[0];
  const auto openings = encode(cpu, cpu.counterAt(cpu.metrics[0].expr.root()), machine);
  if (!openings) return openings.error();
  std::string text;
  for (const Opening& one : *openings)
    text += fmt::format("{}:{:x}:{:x} ", one.type, one.config[0], one.config[1]);
  return text;
}

TEST(Encoder, PacksTermsAsSysfsSays) {
  EXPECT_EQ(encoded("wide"), "4:1000000a0:0 ");
  EXPECT_EQ(encoded("cpu@a\\,cmask\\=2\\,ldlat\\=3@"), "4:2000001:3 ");
  EXPECT_EQ(encoded("slots"), "4:44:0 ");
  EXPECT_EQ(encoded("u"), "20:5:0 21:5:0 ");
  EXPECT_EQ(encoded("imc_1@u@"), "21:5:0 ");
  EXPECT_EQ(encoded("branch\\-misses"), "0:5:0 ");
  EXPECT_EQ(encoded("idle\\-cycles\\-backend"), "0:8:0 ");
  EXPECT_EQ(encoded("cs"), "1:3:0 ");
  EXPECT_EQ(encoded("dTLB\\-store\\-misses"), "3:10103:0 ");
  EXPECT_EQ(encoded("cpu@a\\,inv@"), "the PMU cpu has no term 'inv'");
  EXPECT_THAT(encoded("cpu@a\\,cmask\\=256@"), HasSubstr("too wide"));
}

}  // namespace
}  // namespace pmetric::test

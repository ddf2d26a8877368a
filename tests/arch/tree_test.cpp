#include <gmock/gmock.h>

#include "arch/encoding.hpp"
#include "lint/lint.hpp"
#include "tests/support/toy.hpp"

namespace pmetric::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const std::string archInKernel = "/linux/tools/perf/pmu-events/arch/";

Files kernel() {
  const std::string one = array({event("a", "0x1")});
  Files files{{"/linux/Makefile", "# Linux\nVERSION = 6\nPATCHLEVEL = 6\n"}, {"/linux/arch/x86/Kconfig", ""}};
  for (const char* name : {"x86/old/e.json", "x86/new/e.json", "arm64/std.json", "arm64/acme/one/e.json",
                           "arm64/acme/soc/sys/e.json", "common/common/e.json", "test/soc/cpu/e.json"}) {
    files[archInKernel + name] = one;
  }
  files[archInKernel + "x86/mapfile.csv"] =
      "Id\nGenuineIntel-6-55-[01234],v1,old,core\nGenuineIntel-6-55,v1,new,core\n";
  files[archInKernel + "arm64/mapfile.csv"] = "# Id\n0x00000000411fd490,v1,acme/one,core\n";
  return files;
}

std::vector<std::string> cpusOf(LoadOptions options) {
  std::vector<std::string> names;
  for (const Cpu& cpu : load(kernel(), "", std::move(options)).cpus) names.push_back(cpu.name);
  return names;
}

TEST(Layout, FindsTheCpusFromAnyLevel) {
  for (const char* top : {"/linux", "/linux/tools/perf", "/linux/tools/perf/pmu-events/arch"}) {
    EXPECT_THAT(cpusOf({{top}}),
                ElementsAre("arm64/acme/one", "arm64/acme/soc", "common/common", "x86/new", "x86/old"));
  }
  EXPECT_THAT(cpusOf({{archInKernel + "x86"}}), ElementsAre("x86/new", "x86/old"));
  EXPECT_THAT(cpusOf({{archInKernel + "arm64/acme"}}), ElementsAre("arm64/acme/one", "arm64/acme/soc"));
  EXPECT_THAT(cpusOf({{archInKernel + "arm64/acme/soc/sys/e.json", archInKernel + "x86/old"}}),
              ElementsAre("arm64/acme/soc", "x86/old"));
  EXPECT_THAT(cpusOf({{archInKernel + "x86/mapfile.csv"}}), ElementsAre("x86/new", "x86/old"));
  EXPECT_THROW(cpusOf({{"/nowhere"}}), Refusal);
}

TEST(Layout, TakesTheVersionOfTheKernelAround) {
  EXPECT_EQ(load(kernel(), "", {{archInKernel + "x86/old"}}).perf->name, "6.12");
  EXPECT_EQ(load(toy({}), "").perf->name, "7.0");
}

TEST(Layout, NarrowsByFolderOrId) {
  const auto byId = [](const char* id) { return cpusOf({.paths = {"/linux"}, .cpuid = id}); };
  EXPECT_THAT(cpusOf({.paths = {"/linux"}, .cpus = {"old", "arm64/acme/soc/sys"}}),
              ElementsAre("arm64/acme/soc", "x86/old"));
  EXPECT_THROW(cpusOf({.paths = {"/linux"}, .cpus = {"ld"}}), Refusal);
  EXPECT_THAT(byId("GenuineIntel-6-55-4"), ElementsAre("x86/old"));
  EXPECT_THAT(byId("GenuineIntel-6-55-7"), ElementsAre("x86/new"));
  EXPECT_THAT(byId("0x00000000411fd493"), ElementsAre("arm64/acme/one"));
  EXPECT_THROW(byId("0x00000000410fd493"), Refusal) << "an earlier variant than the row's";
}

TEST(Cpuid, EachArchitectureHasItsOwnRule) {
  const auto matches = [](const char* architecture, const char* pattern, const char* id,
                          const char* perf = "6.12") {
    return CpuidPattern(architecture, pattern, perfNamed(perf)).matches(id);
  };
  EXPECT_FALSE(matches("x86", "GenuineIntel-6-5", "GenuineIntel-6-55-4"));
  EXPECT_FALSE(matches("x86", "AuthenticAMD-25-[0-9]", "AuthenticAMD-25-1-1"))
      << "the '-' in brackets makes three";
  EXPECT_TRUE(matches("arm64", "0x00000000410fd490", "0x00000000411fd493", "6.1"));
  EXPECT_TRUE(matches("powerpc", "0x0080[[:xdigit:]]{4}", "0x00800200"));
  EXPECT_TRUE(matches("s390", "^IBM.393[12].*$", "IBM,3931,703,A01,3.7,002f"));
  EXPECT_TRUE(matches("riscv", "0x5b7-0x0-0x[[:xdigit:]]+", "0x5b7-0x0-0x2047"));
}

TEST(Standard, GivesTheEncodingAndWhatTheEntryLacks) {
  Files files = armToy({R"({"ArchStdEvent": "cpu_cycles", "EventCode": "0x99", "BriefDescription": "own"})",
                        R"({"ArchStdEvent": "SHARE", "ScaleUnit": "100%"})"});
  files["arm64/std.json"] =
      array({event("CPU_CYCLES", "0x11", {{"BriefDescription", "standard"}, {"Unit", "ali_drw"}}),
             metric("share", "cpu_cycles:k / cpu_cycles", {{"ScaleUnit", "1"}, {"MetricGroup", "G"}})});
  const Tree tree = load(files);
  const Cpu& cpu = tree.cpus.at(0);
  EXPECT_EQ(encodingOf(cpu.events.at(0), *cpu.perf)->text(), "event=0x11");
  EXPECT_EQ(cpu.events[0].text(Key::BriefDescription), "own");
  EXPECT_EQ(cpu.events[0].pmu, "default_core");
  EXPECT_EQ(load(files, "6.1").cpus[0].events[0].pmu, "uncore_ali_drw");
  EXPECT_TRUE(cpu.metrics.at(0).expr.sound());
  EXPECT_EQ(cpu.metrics[0].scale.factor, 100);
  EXPECT_TRUE(cpu.metrics[0].inGroup("g"));
}

TEST(Encoding, MergesTermsAsPerfDoes) {
  const Tree tree = load(toy({event("e", "0xb7,0xbb",
                                    {{"UMask", "0x1"},
                                     {"CounterMask", "1"},
                                     {"SampleAfterValue", "9"},
                                     {"MSRIndex", "0x1a6,0x1a7"},
                                     {"MSRValue", "0x10"}}),
                              event("INST_RETIRED.ANY", "0", {{"UMask", "0x1"}}),
                              metric("m", "cpu@e\\,cmask\\=2\\,inv@ + INST_RETIRED.ANY")}));
  const Cpu& cpu = tree.cpus[0];
  EXPECT_EQ(encodingOf(cpu.counters.at(0), cpu)->text(),
            "event=0xb7,cmask=0x3,inv=0x1,offcore_rsp=0x10,umask=0x1");
  EXPECT_EQ(encodingOf(cpu.counters.at(1), cpu)->text(), "event=0xc0");
}

TEST(LoneFiles, WithoutAnEventListNamesAreNotChecked) {
  const Files files{{"/v/metrics.json", array({metric("m", "loads / typo")})},
                    {"/v/package.json", "{}"},
                    {"/list/e.json", array({event("loads", "1")})}};
  const Tree alone = load(files, "", {{"/v/metrics.json"}});
  const LintResult unchecked = lint(alone, {});
  EXPECT_THAT(labels(unchecked.findings), IsEmpty());
  EXPECT_THAT(unchecked.uncheckedNames, ElementsAre(testing::Pair(testing::HasSubstr("--events"), 2)));
  for (const char* list : {"/list", "/list/e.json"}) {
    EXPECT_THAT(labels(lint(load(files, "", {.paths = {"/v/metrics.json"}, .events = list}), {}).findings),
                ElementsAre("unknown-event m"));
  }
}

TEST(LoneFiles, AVendorFolderHoldsItsCpus) {
  const std::string entries = array({R"({"ArchStdEvent": "OP_SPEC"})", metric("m", "OP_SPEC / typo")});
  const Tree tree = load({{"/acme/one/m.json", entries}, {"/acme/two/m.json", entries}}, "", {{"/acme"}});
  EXPECT_EQ(tree.cpus.at(1).name, "acme/two");
  EXPECT_THAT(labels(lint(tree, {}).findings), ElementsAre("unknown-event m", "unknown-event m"));
}

TEST(Unit, ReadsTheLabelsThatVendorsUse) {
  using Kind = Unit::Kind;
  EXPECT_EQ(ScaleUnit::parse("1e2%").factor, 100);
  EXPECT_EQ(ScaleUnit::parse("100percent of cache accesses").unit.per, "cache accesses");
  EXPECT_EQ(unitLabelled("per_1k_instr").kind, Kind::PerThousand);
  EXPECT_EQ(unitLabelled("cycles / transaction").kind, Kind::PerItem);
  EXPECT_EQ(unitLabelled("core clocks").kind, Kind::Cycles);
  EXPECT_EQ(unitLabelled("MiB/sec").size, 1 << 20);
  EXPECT_TRUE(unitLabelled("MB/s").perSecond);
  EXPECT_FALSE(unitLabelled("MB").isIntensive());
  EXPECT_EQ(unitLabelled("SMI#").kind, Kind::Unknown);
}

}  // namespace
}  // namespace pmetric::test

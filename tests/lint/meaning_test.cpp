// Rules that judge what a metric means. Most near misses here were false alarms on real trees.
#include <gmock/gmock.h>

#include "lint/lint.hpp"
#include "tests/support/toy.hpp"

namespace pmetric::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// The rules that warn about one metric, among events with telling names.
std::string warned(const std::string& formula, const Keys& keys = {}, const std::string& name = "m") {
  std::vector<std::string> entries{metric(name, formula, keys)};
  int code = 0x20;
  for (const char* known : {"CPU_CYCLES", "INST_RETIRED", "OP_SPEC", "STALL_FRONTEND", "L1D_CACHE",
                            "L1D_CACHE_REFILL", "BR_RETIRED", "REQ.OUTSTANDING", "REQ.INSERTS"}) {
    entries.push_back(event(known, std::to_string(++code)));
  }
  std::string rules;
  for (const std::string& label : lintLabels(toy(entries))) rules += label.substr(0, label.find(' '));
  return rules;
}

Keys scale(const char* unit) {
  return {{"ScaleUnit", unit}};
}

Keys described(const char* description, const char* unit = "") {
  return {{"BriefDescription", description}, {"ScaleUnit", unit}};
}

TEST(Units, TheFactorMustFit) {
  EXPECT_EQ(warned("1000 * a / b", scale("1per_memclk")), "unit-scale");
  EXPECT_EQ(warned("100 * a / b", scale("1MPKI")), "unit-scale");
  EXPECT_EQ(warned("a", scale("6.1e-5MB")), "unit-scale");
  EXPECT_EQ(warned("a", scale("6.4e-5MiB")), "unit-scale");
  EXPECT_EQ(warned("64 * a / 1e6 / duration_time", scale("1GB/s")), "unit-scale");
  EXPECT_EQ(warned("a / duration_time / 1e6", scale("1GHz")), "unit-scale");
  EXPECT_EQ(warned("1e6 * duration_time * a / b / c", scale("1ns")), "unit-scale");
  for (const char* unit : {"6.1e-5MiB", "6.4e-5MB", "1.6e-2MB", "2.09MB", "9.765625e-4KB"})
    EXPECT_EQ(warned("a", scale(unit)), "") << unit;
  EXPECT_EQ(warned("a / task\\-clock", scale("1GHz")), "") << "task-clock is in nanoseconds";
  EXPECT_EQ(warned("a * 64 / 9 / 1e6 / duration_time", scale("1MB/s")), "");
  EXPECT_EQ(warned("100 * a / b", described("Estimates the share lost to assists", "100%")), "")
      << "100 is the cost of one";
}

TEST(Units, TheNameAndDescriptionMustAgree) {
  EXPECT_EQ(warned("a / (b / 2)", {}, "miss_percent"), "missing-factor");
  EXPECT_EQ(warned("a / b", {}, "l2_mpki"), "missing-factor");
  EXPECT_EQ(warned("a / b", scale("1e3"), "l2_mpki"), "");
  EXPECT_EQ(warned("a / b", described("Percentage of all")), "")
      << "a note, where no neighbour shows the CPU's habit";
  EXPECT_EQ(warned("a / b", described("Latency in nano seconds", "1ns")), "");
  EXPECT_EQ(warned("64 * a / 1e6 / duration_time", described("Bandwidth (GB/sec)", "1MB/s")),
            "unit-description");
  EXPECT_EQ(warned("64 * a / 1e6 / duration_time", described("Bandwidth (MB/sec) in memory", "1MB/s")), "");
}

TEST(Units, AShareOfSlotsHasAWidthBelowTheLine) {
  EXPECT_EQ(warned("STALL_FRONTEND / CPU_CYCLES", scale("100percent of slots")), "unit-label");
  EXPECT_EQ(warned("8 * STALL_FRONTEND / (8 * CPU_CYCLES)", scale("100%slots")), "");
  EXPECT_EQ(warned("25 * OP_SPEC / CPU_CYCLES", scale("1percent of slots")), "");
  EXPECT_EQ(warned("OP_SPEC / CPU_CYCLES * 4", scale("100%")), "slot-width");
  EXPECT_EQ(warned("OP_SPEC / (4 * (CPU_CYCLES / 2 if #SMT_on else CPU_CYCLES))", scale("100%")), "");
  EXPECT_EQ(warned("OP_SPEC / (4 * CPU_CYCLES / 2)", scale("100%")), "");
}

TEST(Ratios, MustNotBeUpsideDown) {
  EXPECT_EQ(warned("CPU_CYCLES / INST_RETIRED", {}, "ipc"), "inverted-ratio");
  EXPECT_EQ(warned("BR_RETIRED / INST_RETIRED", described("Instructions per branch")), "inverted-ratio");
  EXPECT_EQ(warned("4 * CPU_CYCLES / OP_SPEC", scale("100%")), "inverted-ratio");
  EXPECT_EQ(warned("L1D_CACHE / L1D_CACHE_REFILL", {}, "l1d_miss_ratio"), "inverted-ratio");
  EXPECT_EQ(warned("REQ.INSERTS / REQ.OUTSTANDING", {}, "read_latency"), "inverted-ratio");
  EXPECT_EQ(warned("REQ.OUTSTANDING / REQ.INSERTS", {}, "read_latency"), "");
  EXPECT_EQ(warned("STALL_FRONTEND / INST_RETIRED", {}, "frontend_cpi"), "");
  EXPECT_EQ(
      warned("INST_RETIRED / a", described("Average number of instructions per completed instruction set")),
      "");
  EXPECT_EQ(warned("CPU_CYCLES / msr@tsc@", scale("100%")), "");
}

TEST(Ratios, CountBothSidesAtOneLevel) {
  EXPECT_EQ(warned("CPU_CYCLES / INST_RETIRED:k"), "one-sided-modifier");
  EXPECT_EQ(warned("CPU_CYCLES:k / cycles"), "");
  EXPECT_EQ(warned("a:k / a"), "");
  EXPECT_EQ(warned("INST_RETIRED / a:u"), "") << "far branches that leave user space";
}

TEST(Copies, AreToldFromAliasesAndDeadTerms) {
  EXPECT_EQ(warned("(a + b + a) / c"), "repeated-operand");
  EXPECT_EQ(warned("max(a, a) / c"), "repeated-operand");
  EXPECT_EQ(warned("(a + b - b) / (a + c) + (d - d) / c"), "");
  const std::string hit = event("L2_HIT", "0x9");
  EXPECT_THAT(lintLabels(toy({hit, metric("l2_misses", "L2_HIT"), metric("l2_hits", "L2_HIT")})),
              ElementsAre("copied-formula l2_misses"));
  EXPECT_THAT(lintLabels(toy({metric("l2_ld_miss", "a / b"), metric("dl1_reload_from_l2_miss", "a / b")})),
              IsEmpty());
}

TEST(Encodings, SecondNamesAreNoFault) {
  const auto pair = [](const char* first, const char* second, Keys more = {}) {
    more.insert({"BriefDescription", "Two"});
    return lintLabels(toy({event(first, "0xc7", {{"BriefDescription", "One"}, {"Unit", more["Unit"]}}),
                           event(second, "0xC7", more)}));
  };
  EXPECT_THAT(pair("FP.4_FLOPS", "FP.8_FLOPS"), ElementsAre("duplicate-encoding FP.8_FLOPS"));
  EXPECT_THAT(pair("L2.READS", "L2.WRITES"), ElementsAre("duplicate-encoding L2.WRITES"));
  EXPECT_THAT(pair("L2.READS", "L2.WRITES", {{"Deprecated", "1"}}), IsEmpty());
  EXPECT_THAT(pair("L2.READS", "L2.WRITES", {{"Unit", "CHA"}}), IsEmpty());
  EXPECT_THAT(pair("CYCLE.STALLS_TOTAL", "CYCLE.NO_EXECUTE"), IsEmpty());
  EXPECT_THAT(pair("L2.ALL", "l2_accesses"), IsEmpty());
}

TEST(Encodings, TermsMustFitAndNotCollide) {
  const std::string masked = event("e", "0x9", {{"UMask", "0x1"}});
  EXPECT_THAT(lintLabels(toy({masked, metric("m", "cpu@e\\,umask\\=0@")})), ElementsAre("merged-term m"));
  EXPECT_THAT(lintLabels(toy({masked, metric("m", "cpu@e\\,umask\\=0x3@")})), IsEmpty());
  EXPECT_THAT(lintLabels(toy({event("e", "0x1a0")})), ElementsAre("term-too-wide e"));
  EXPECT_THAT(lintLabels(toy({event("e", "0x1a0")}, "AuthenticAMD-25-1")), IsEmpty());
  EXPECT_THAT(lintLabels(toy({event("e", "0x9", {{"UMask", "1"}, {"Umask", "2"}})})),
              ElementsAre("unknown-key e"));
}

TEST(Groups, AreWrittenAsPerfLooksForThem) {
  for (const char* groups : {"Topdown_L1", "TopdownLevel1", "Topdwn L2", "A,B", "A; B", "default"})
    EXPECT_EQ(warned("a", {{"MetricGroup", groups}}), "malformed-group") << groups;
  for (const char* groups : {"TopdownL1;Default", "TmaL1", "Topdown_Backend", "tma_L1_group"})
    EXPECT_EQ(warned("a", {{"MetricGroup", groups}}), "") << groups;
  const auto beside = [](const char* large, const char* small, const char* descriptions = "") {
    Files files = toy({metric("x", "a", {{"MetricGroup", large}}), metric("y", "b", {{"MetricGroup", large}}),
                       metric("z", "c", {{"MetricGroup", small}})});
    if (*descriptions != '\0') files["x86/toy/metricgroups.json"] = descriptions;
    return lintLabels(files);
  };
  EXPECT_THAT(beside("MemoryBW", "Memory_BW"), ElementsAre("similar-group z"));
  EXPECT_THAT(beside("MemoryBW", "Memory_BW", R"({"Memory_BW": "Meant"})"), IsEmpty());
  EXPECT_THAT(beside("L1D_Cache", "L1I_Cache"), IsEmpty());
  EXPECT_THAT(beside("l2_cache", "l3_cache"), IsEmpty());
}

TEST(Guards, MustBeAbleToGoBothWays) {
  EXPECT_EQ(warned("a / instructions if has_event(INSTRUCTIONS) else 0"), "useless-guard");
  EXPECT_EQ(warned("a if has_event(A) else 0"), "useless-guard") << "the value pass compares spellings";
  EXPECT_EQ(warned("CPU_CYCLE if has_event(CPU_CYCLE) else 0"), "useless-guard");
  EXPECT_EQ(warned("a if has_event(a) else 0"), "");
  EXPECT_EQ(warned("a if 2 > 1 else b"), "constant-condition");
  EXPECT_EQ(warned("a if #smt_on else (a)"), "constant-condition");
}

Files threeCpus(const std::string& odd) {
  Files files = toy({odd});
  files["x86/mapfile.csv"] +=
      "GenuineIntel-6-1A,v1,one,core\nGenuineIntel-6-2A,v1,two,core\nAuthenticAMD-25-1,v1,rival,core\n";
  for (const std::string cpu : {"one", "two", "rival"}) {
    files["x86/" + cpu + "/events.json"] = files["x86/toy/events.json"];
    files["x86/" + cpu + "/metrics.json"] =
        array({cpu == "rival"
                   ? odd
                   : metric("share", "(a - c) / (4 * b)", {{"ScaleUnit", "100%"}, {"MetricGroup", "G"}})});
  }
  return files;
}

std::string departure(const std::string& odd, const std::string& like = "") {
  const Tree tree = load(threeCpus(odd));
  std::string found;
  for (const Finding& finding : lint(tree, {.like = like}).findings) {
    if (finding.rule == "odd-one-out" && finding.cpu != "x86/rival")
      found += fmt::format("{} {}: {}", finding.cpu, nameOf(finding.severity), finding.message);
  }
  return found;
}

TEST(Consistency, ReportsTheCpuThatNoSiblingAgreesWith) {
  const Keys usual{{"ScaleUnit", "100%"}, {"MetricGroup", "G"}};
  EXPECT_EQ(
      departure(metric("share", "100 * (a - c) / (6 * b)", {{"ScaleUnit", "1%"}, {"MetricGroup", "G"}})), "")
      << "another width and style";
  EXPECT_EQ(departure(metric("part", "(a - c) / b / 4", usual)),
            "x86/toy note: 'part' has the formula that is called 'share' in x86/one");
  EXPECT_EQ(departure(metric("share", "(a - c) / (4 * b)", {{"MetricGroup", "G"}})),
            "x86/toy note: 'share' is shown times 1, but times 100 in x86/one");
  EXPECT_EQ(departure(metric("share", "(a + c) / (4 * b)", usual)),
            "x86/toy note: 'share' combines the same events otherwise than in x86/one");
  EXPECT_EQ(
      departure(metric("share", "(a - c) / (4 * b)", {{"ScaleUnit", "100%"}, {"MetricGroup", "H"}}), "two"),
      "x86/toy warning: 'share' is in the groups 'H', but in 'G' in x86/two");
  EXPECT_THROW(departure(metric("m", "a"), "nowhere"), Refusal);
}

}  // namespace
}  // namespace pmetric::test

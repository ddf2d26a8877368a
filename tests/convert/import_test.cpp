#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "convert/sheet/sheet.hpp"
#include "tests/support/repository.hpp"

namespace pmetric::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

/// The imported metrics, or else all that the command said.
std::string imported(const std::string& name, const std::string& bytes, std::vector<std::string> more = {}) {
  const Workspace work(Files{{name, bytes}});
  more.insert(more.begin(), {"convert", "import", name, "-o", "out"});
  const Outcome outcome = work.run(more);
  return outcome.status == 0 ? work.read("out/metrics.json") : outcome.out + outcome.err;
}

json entryOf(const Workspace& work, const std::string& file, const std::string& name) {
  for (const json& entry : json::parse(work.read(file))) {
    if (entry.value("MetricName", entry.value("EventName", "")) == name) return entry;
  }
  return json::object();
}

const std::string clean = "name,formula,unit,group\nrest,\"max(1 - page-faults / cycles, 0) * 100\",%,A;B\n";

TEST(PlainSheet, BecomesPerfsKeys) {
  EXPECT_EQ(
      json::parse(imported("m.csv", clean)),
      json::parse(
          R"([{"MetricName": "rest", "MetricExpr": "max(1 - page\\-faults / cycles, 0) * 100", "ScaleUnit": "1%", "MetricGroup": "A;B"}])"));
  EXPECT_THAT(imported("m.csv", "name,formula,unit\nm,branches / cycles,%\n"), HasSubstr("\"100%\""));
}

TEST(PlainSheet, APercentageHasItsHundredOnce) {
  const auto scaleOf = [](const std::string& formula) {
    const Workspace work(
        Files{{"m.csv", "name,formula,unit\nm," + formula + ",%\ninner,100 * a / b,-\nloop,m,\n"}});
    work.run({"convert", "import", "m.csv", "-o", "out"});
    EXPECT_FALSE(entryOf(work, "out/metrics.json", "inner").contains("ScaleUnit"));
    return entryOf(work, "out/metrics.json", "m")["ScaleUnit"];
  };
  for (const char* formula : {"a / b * 100", "100 - inner", "a / (b / 100)", "100 * a / b + 0",
                              "inner + 1e2 * c / b", "(inner if #smt_on else 0)"})
    EXPECT_EQ(scaleOf(formula), "1%") << formula;
  for (const char* formula : {"(a + 100 * c) / b", "a / (100 * b)", "inner / 100", "inner / inner", "loop"})
    EXPECT_EQ(scaleOf(formula), "100%") << formula;
}

TEST(PlainSheet, AMergedCellServesEachOfItsRows) {
  const Workspace work(Files{
      {"m.xlsx",
       writeXlsx({{"name", "formula", "group"}, {"m", "cycles", "G"}, {"n", "branches"}, {"o", "faults"}})}});
  work.editWorkbook("m.xlsx", R"(s|</sheetData>|&<mergeCells><mergeCell ref="C2:C3"/></mergeCells>|)");
  work.run({"convert", "import", "m.xlsx", "-o", "out"});
  EXPECT_EQ(entryOf(work, "out/metrics.json", "n")["MetricGroup"], "G");
  EXPECT_EQ(entryOf(work, "out/metrics.json", "o"), json({{"MetricName", "o"}, {"MetricExpr", "faults"}}));
}

TEST(PlainSheet, ReadsTheSameHoweverItWasSaved) {
  const std::string wanted = imported("m.csv", clean);
  EXPECT_EQ(imported("m.csv", "\xef\xbb\xbfOur metrics;;\r\n\r\n GROUP ; Unit;Formula;NAME\r\n;;;\r\nA, "
                              "B;%;\"=MAX(1 \u2212 page-faults / cycles; 0) \u00d7 100\"; rest \r\n"),
            wanted);
  EXPECT_EQ(imported("m.tsv", "MetricName\tMetricExpr\tScaleUnit\tMetricGroup\nrest\tmax(1 - page\\-faults / "
                              "cycles, 0) * 100\t1%\tA;B"),
            wanted);
  EXPECT_EQ(
      imported("m.csv", "Id|Equation|unit|group\nrest|max(1 - page-faults / cycles, 0) \xd7 100|%|A;B\n",
               {"--encoding", "latin1", "--column", "name=Id", "--column", "formula=Equation"}),
      wanted);
  EXPECT_EQ(
      imported("m.xlsx", writeXlsx({{"Title"},
                                    {},
                                    {"", "name", "formula", "unit", "group"},
                                    {"", "rest", "max(1 - page-faults / cycles, 0) * 100", "%", "A;B"}})),
      wanted);
}

TEST(PlainSheet, NamesTheCauseAndTheCellOfWhatIsAmbiguous) {
  EXPECT_THAT(imported("m.csv", "name;formula\n\nm;0,5 * cycles\n"),
              testing::AllOf(HasSubstr("decimal comma"), HasSubstr("cell B3")));
  EXPECT_THAT(imported("m.csv", "name,formula\nx,cycles\ny,cycles\nx-y,cycles\nm,x-y\n"),
              HasSubstr("one name or a subtraction"));
  EXPECT_THAT(imported("m.csv", "name,formula\nm,min(cycles, 1)\n"), HasSubstr("under no heading"));
  EXPECT_THAT(imported("m.csv", "name,formula\nm,cycles ^ (1/2)\n"), HasSubstr("no power in perf"));
  EXPECT_THAT(imported("m.csv", "name,formula\nm,cycles if #smt_on ^ 1 else branches\n"),
              HasSubstr("^ 1 else branches\""));
  EXPECT_THAT(imported("m.csv", "name,formula\nm,cycles^2\n"), HasSubstr("no power in perf"));
  EXPECT_THAT(imported("m.csv", "name,formula,threshold\nm,cycles,> 20%\n"),
              HasSubstr("no percentage in perf"));
  EXPECT_THAT(imported("m.csv", "name,formula\nm,cycles % 2\n"), HasSubstr("\"cycles % 2\""));
  EXPECT_THAT(imported("m.csv", "name,formula,expr\nm,1,2\n"), HasSubstr("could both be MetricExpr"));
  EXPECT_THAT(imported("m.csv", "name,formula\nm\xe9,cycles\n"), HasSubstr("m.csv:2: this is not UTF-8"));
  EXPECT_THAT(imported("m.csv", "name,formula\nm,\"cycles\n"), HasSubstr("not closed"));
  EXPECT_THAT(imported("m.csv", "a,b\n1,2\n"), HasSubstr("--column"));
  EXPECT_THAT(imported("m.xlsx", "not a workbook"), HasSubstr("no xlsx workbook"));
}

TEST(PlainSheet, IsCheckedAtItsOwnCells) {
  const Workspace work(toy({metric("m", "a / b")}));
  work.write({{"m.xlsx", writeXlsx({{"name", "description", "formula"}, {"m", "", "a / typo"}})},
              {"good.csv", "name,formula\nm,(a + a) / (2 * b)\n"}});
  const json finding = json::parse(
      work.run({"check", "m.xlsx", "--events", "x86/toy", "--format", "json"}).out)["findings"][0];
  EXPECT_EQ(fmt::format("{} {}:{}:{}", finding["rule"].dump(), finding["file"].dump(), finding["line"].dump(),
                        finding["column"].dump()),
            R"("unknown-event" "m.xlsx":2:3)");
  EXPECT_EQ(work.run({"convert", "import", "m.xlsx", "--events", "x86/toy", "-o", "out"}).status, 1);
  EXPECT_THAT(work.read("out/metrics.json"), HasSubstr("a / typo")) << "it is still written";
  EXPECT_THAT(work.run({"diff", "good.csv", "x86/toy"}).out, HasSubstr("1 rewritten"));
}

TEST(PlainSheet, IsGatedLikePerfsFiles) {
  const GitWorkspace work(Files{{"m.csv", "name,formula\nold,cycles +\n"}});
  work.write({{"m.csv", "name,formula\nfresh,1 / fresh\nold,cycles +\n"}});
  work.git("add -A");
  EXPECT_THAT(work.found({"check", "m.csv", "--staged"}), ElementsAre("dependency-cycle fresh"));
}

TEST(Export, ImportsAsTheSameMetricsAndHoldsNoFormula) {
  const std::vector<std::string> entries{
      metric("m", "-1 * a / cpu@b\\,cmask\\=1@",
             {{"BriefDescription", "=HYPERLINK(\"x\")\nmore"}, {"ScaleUnit", "100%"}}),
      metric("n", "m",
             {{"BriefDescription", "'@_x0041_"}, {"MetricThreshold", "n > 1"}, {"MetricGroup", "A;B"}})};
  const Workspace work(toy(entries));
  for (const std::string extension : {"csv", "tsv", "xlsx"}) {
    EXPECT_EQ(work.run({"convert", "export", "x86/toy", "-o", "m." + extension}).status, 0);
    work.run({"convert", "import", "m." + extension, "-o", extension});
    EXPECT_EQ(json::parse(work.read(extension + "/metrics.json")), json::parse(array(entries))) << extension;
  }
  EXPECT_THAT(work.read("m.csv"), HasSubstr("\"'=HYPERLINK"));
  EXPECT_THAT(work.read("m.csv"), HasSubstr("\"'-1 * a"));
  EXPECT_EQ(work.run({"convert", "export", "x86/toy", "-o", "m.csv"}).status, 2) << "it exists";
}

/// A checkout with a client model of our own, a server model, and a sheet in Intel's layout.
Files checkout() {
  const std::string events = R"({"Header": {}, "Events": [
    {"EventName": "CLK", "EventCode": "0x3c", "UMask": "0x00", "Counter": "0,1"},
    {"EventName": "STALL.ANY", "EventCode": "0x10", "UMask": "0x08", "Counter": "0,1", "Errata": "null"},
    {"EventName": "WIDE", "EventCode": "0x11", "UMask": "0x00", "UMaskExt": "0x01", "Counter": "0,1"},
    {"EventName": "UNC_Q", "Unit": "QPI LL", "EventCode": "0x13", "UMask": "0x1", "ExtSel": "1", "Counter": "0"}]})";
  return {
      {"in/mapfile.csv",
       "Family-model,Version,Filename,EventType\nGenuineIntel-6-F1,V1,/NEW/events/newlake_core.json,core\n"
       "GenuineIntel-6-F2,V1,/NEW/events/newlake_core.json,core\nGenuineIntel-6-8F,V2,/SPR/events/"
       "sapphirerapids_core.json,core\n"},
      {"in/NEW/events/newlake_core.json", events},
      {"in/SPR/events/sapphirerapids_core.json", events},
      {"in/scripts/config/perf-uncore-events-new.csv",
       "name,new_name,description,filter\nUNC_Q,ALIAS,,:opc=0x1c8:tid=0x3e\n"},
      {"in/TMA_Metrics-full.csv",
       "TMA,Version,9-full\n.,,,,Server\n"
       "Key,Level1,Level2,NEW,SPR,OLD,Locate-with,Metric Description,Threshold,Metric Group\n"
       "BE,Bound,,,STALL.ANY:c12 / #Slots,STALL.ANY / #Slots,NEW ? CLK : WIDE,First. Second,> 0.2; "
       "$issueX,G\n"
       "BE/Mem,,Ports_Utilized_0,,,STALL.ANY:u0x80 / #Slots,,,> 0.1 & P,\n"
       "BE/Mem,,Gone,#NA,,WIDE / #Slots,,,,\n"
       "Info.Core,Rest,,,,( Bound - ##Bound ) * CLK:SUP / CLK if #Width > 2 else MISSING,,,,\n"
       "Aux,#Slots,,,,#Width * CLK,,,,\nAux,#Width,,,6,4,,,,\n"}};
}

TEST(IntelImport, FollowsTheSheetsRules) {
  const Workspace work(checkout());
  const Outcome outcome =
      work.run({"convert", "import", "in", "-o", "out", "--perf", "6.12", "--fail-on", "error"});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("Not converted: 1, as it does not apply to this model."));
  EXPECT_THAT(work.read("out/x86/mapfile.csv"), HasSubstr("GenuineIntel-6-(F1|F2),v1,newlake,core"));
  const auto client = [&](const char* name) {
    return entryOf(work, "out/x86/newlake/new-metrics.json", name);
  };
  EXPECT_EQ(client("tma_bound")["MetricExpr"], "STALL.ANY / (4 * CLK)");
  EXPECT_EQ(client("tma_bound")["MetricGroup"], "Default;G;TopdownL1;tma_L1_group;tma_issueX");
  EXPECT_EQ(client("tma_bound")["PublicDescription"], "First. Second. Sample with: CLK");
  EXPECT_EQ(client("tma_info_core_rest")["MetricExpr"], "(tma_bound - tma_ports_utilized_0) * CLK:k / CLK");
  EXPECT_EQ(client("tma_ports_utilized_0")["MetricExpr"], R"(cpu@event\=0x10\,umask\=0x80@ / (4 * CLK))");
  EXPECT_EQ(client("tma_ports_utilized_0")["MetricThreshold"],
            "(tma_ports_utilized_0 > 0.1) & (tma_bound > 0.2)");
  EXPECT_EQ(client("tma_ports_utilized_0")["MetricConstraint"], "NO_GROUP_EVENTS_NMI");
  EXPECT_EQ(entryOf(work, "out/x86/sapphirerapids/spr-metrics.json", "tma_bound")["MetricExpr"],
            R"(cpu@STALL.ANY\,cmask\=12@ / (6 * CLK))");
  EXPECT_EQ(entryOf(work, "out/x86/newlake/pipeline.json", "WIDE")["UMask"], "0x100");
  EXPECT_EQ(entryOf(work, "out/x86/newlake/uncore-qpi.json", "UNC_Q")["EventCode"], "0x113");
  EXPECT_EQ(entryOf(work, "out/x86/newlake/uncore-qpi.json", "ALIAS")["Filter"],
            "filter_opc=0x1c8,filter_tid=0x3e");
}

TEST(IntelImport, PicksModelsAndNamesInnerMetricsBySize) {
  const Workspace work(checkout());
  work.run(
      {"convert", "import", "in/TMA_Metrics-full.csv", "-o", "out", "--model", "new", "--expr-events", "3"});
  EXPECT_FALSE(std::filesystem::exists(work.path() / "out/x86/sapphirerapids"));
  EXPECT_THAT(entryOf(work, "out/x86/newlake/new-metrics.json", "tma_info_core_rest")["MetricExpr"],
              testing::StartsWith("(STALL.ANY / (4 * CLK) - "));
  EXPECT_THAT(work.run({"convert", "import", "in", "-o", "other", "--model", "XYZ"}).err,
              HasSubstr("only: NEW, SPR"));
}

TEST(IntelImport, AModelWithoutAnIdIsReportedOnlyWhereAMapfileIsWritten) {
  const Workspace work(Files{{"tma.csv", checkout().at("in/TMA_Metrics-full.csv")}});
  EXPECT_THAT(work.found({"lint", "tma.csv"}), testing::Not(testing::Contains("unmapped-cpu new")));
  EXPECT_THAT(work.run({"convert", "import", "tma.csv", "-o", "sub/out"}).out,
              testing::StartsWith("sub/out/x86/mapfile.csv:1:1: warning: no row names the folder 'new'"));
}

TEST(IntelImport, ReadsMetricJson) {
  const Workspace work(Files{{"m.json", R"json({"Header": {}, "Metrics": [
    {"MetricName": "Bound", "LegacyName": "L(%)", "Category": "TMA", "Level": 1, "UnitOfMeasure": "percent",
     "Events": [{"Name": "A:c1", "Alias": "a"}, {"Name": "B", "Alias": "b"}], "Constants": [{"Name": "HYPERTHREADING_ON", "Alias": "s"}],
     "Formula": "100 * ( a / ( b / 2 if s else b ) if a > = b else 0 )",
     "Threshold": {"ThresholdMetrics": [{"Alias": "a", "Value": "L(%)"}], "Formula": "a > 15"}}]})json"}});
  work.run({"convert", "import", "m.json", "-o", "out"});
  const json bound = entryOf(work, "out/m-metrics.json", "tma_bound");
  EXPECT_EQ(bound["MetricExpr"],
            R"(0 if cpu@A\,cmask\=1@ < B else cpu@A\,cmask\=1@ / (B / 2 if #SMT_on else B))");
  EXPECT_EQ(bound["ScaleUnit"], "100%");
  EXPECT_EQ(bound["MetricThreshold"], "tma_bound > 0.15");
}

std::string armCore(int revision) {
  return fmt::format(
      R"({{"product_configuration": {{"product_name": "Core X", "implementer": "0x41", "part_num": "0xd49",
    "major_revision": 0, "minor_revision": "{}"}},
    "events": {{"CPU_CYCLES": {{"code": "0x11", "accesses": ["PMU"]}}, "IMP_OWN": {{"code": "0x100", "accesses": ["PMU"]}}}},
    "metrics": {{"own": {{"formula": "IMP_OWN / CPU_CYCLES * 100", "units": "percent of cycles"}}}},
    "groups": {{"metrics": {{"Topdown_L1": {{"description": "two\nlines", "metrics": ["own"]}}}}}}}})",
      revision);
}

TEST(ArmImport, KeepsRevisionsApartAndNothingDangling) {
  const Workspace work({{"in/a.json", armCore(0)},
                        {"in/b.json", armCore(3)},
                        {"tree/arm64/mapfile.csv", "#\n"},
                        {"tree/arm64/standard.json", array({event("CPU_CYCLES", "0x11")})}});
  const Outcome outcome = work.run({"convert", "import", "in", "-o", "out", "--into", "tree"});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(work.read("out/arm64/mapfile.csv"),
              HasSubstr("0x00000000410fd493,v1,arm/core-x-r0p3,core\n0x00000000410fd490,v1,arm/core-x,core"));
  EXPECT_THAT(work.read("out/arm64/arm/core-x/other.json"), HasSubstr(R"("ArchStdEvent": "CPU_CYCLES")"));
  EXPECT_EQ(entryOf(work, "out/arm64/arm/core-x/metrics.json", "own")["MetricGroup"], "TopdownL1");
  EXPECT_EQ(work.run({"check", "out"}).status, 0);
}

}  // namespace
}  // namespace pmetric::test

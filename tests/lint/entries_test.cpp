#include <gmock/gmock.h>

#include "tests/support/toy.hpp"

namespace pmetric::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> withKey(const std::string& key, const std::string& value,
                                 const char* perf = "6.12") {
  return lintLabels(toy({event("e", "0x9", {{key, value}})}), perf);
}

std::vector<std::string> scaled(const std::string& formula, const std::string& scale) {
  return lintLabels(toy({metric("percent", "100 * c / d", {{"ScaleUnit", "1%"}}),
                         metric("m", formula, {{"ScaleUnit", scale}})}));
}

std::vector<std::string> mapped(const std::string& mapfile) {
  Files files = toy({});
  files["x86/mapfile.csv"] = mapfile;
  return lintLabels(files);
}

TEST(Values, ReportsWhatStopsTheBuild) {
  for (const char* mask : {"0X1", "ff", "", "1,2"})
    EXPECT_THAT(withKey("UMask", mask), ElementsAre("invalid-number e")) << mask;
  EXPECT_THAT(withKey("UMask", "0X1", "6.1"), IsEmpty());
  EXPECT_THAT(withKey("EventCode", "010"), ElementsAre("invalid-number e"));
  EXPECT_THAT(withKey("EventCode", "0xB7, 0xBB"), IsEmpty());
  EXPECT_THAT(withKey("MSRIndex", "0x00"), ElementsAre("invalid-number e"));
  EXPECT_THAT(withKey("PerPkg", "true"), ElementsAre("invalid-number e"));
  EXPECT_THAT(withKey("Unit", "My PMU"), ElementsAre("unknown-value e"));
  EXPECT_THAT(withKey("Unit", "UPI LL"), IsEmpty());
  EXPECT_THAT(withKey("Compat", "(43"), ElementsAre("unknown-value e"));
  EXPECT_THAT(withKey("MetricConstraint", "NO_THRESHOLD_AND_NMI"), ElementsAre("unknown-value e"));
  EXPECT_THAT(withKey("MetricConstraint", "NO_THRESHOLD_AND_NMI", "7.0"), IsEmpty());
  EXPECT_THAT(withKey("BriefDescription", "reads */ writes"), ElementsAre("breaks-c-source e"));
  EXPECT_THAT(withKey("BriefDescription", "reads \\ writes"), ElementsAre("breaks-c-source e"));
  EXPECT_THAT(withKey("BriefDescription", "a \"quoted\"\nline"), IsEmpty());
}

TEST(Files, MustBeArraysWithoutAByteOrderMark) {
  Files files = toy({});
  files["x86/toy/metrics.json"] = metric("m", "a");
  EXPECT_THAT(lintLabels(files), ElementsAre("wrong-type"));
  files["x86/toy/metrics.json"] = "\xef\xbb\xbf" + array({metric("m", "typo")});
  EXPECT_THAT(lintLabels(files), ElementsAre("invalid-json", "unknown-event m"));
  files["x86/toy/metrics.json"] = "[]";
  files["x86/toy/counter.json"] = R"([{"Unit": "core", "CountersNumFixed": 3, "CountersNumGeneric": "8"}])";
  files["x86/toy/metricgroups.json"] = R"({"Unit": "A group that is called Unit"})";
  EXPECT_THAT(lintLabels(files), IsEmpty());
}

TEST(Percent, BothStylesAreRightButNotTogether) {
  EXPECT_THAT(scaled("100 * a / b", "100%"), ElementsAre("percent-scale m"));
  EXPECT_THAT(scaled("a / b * 100", "100percent"), ElementsAre("percent-scale m"));
  EXPECT_THAT(scaled("percent", "100%"), ElementsAre("percent-scale m"));
  EXPECT_THAT(scaled("a / b", "1%"), ElementsAre("percent-scale m"));
  EXPECT_THAT(scaled("100 * a / b", "1%"), IsEmpty());
  EXPECT_THAT(scaled("100 * a / b", ""), IsEmpty());
  EXPECT_THAT(scaled("a / b", "100%"), IsEmpty());
  EXPECT_THAT(scaled("percent / 100 - a / b", "100%"), IsEmpty());
  EXPECT_THAT(scaled("25 * a / b", "1%"), IsEmpty()) << "100 over a width of 4";
  EXPECT_THAT(scaled("(100 * a + 5 * c) / b", "100%"), IsEmpty()) << "weights, not a unit";
}

TEST(Thresholds, MustKeepTheirOwnMetric) {
  const auto with = [](const char* threshold, const char* perf = "6.12") {
    return lintLabels(toy({metric("m", "a / b", {{"MetricThreshold", threshold}})}), perf);
  };
  EXPECT_THAT(with("m > 1 & 0"), ElementsAre("threshold-ignores-metric m"));
  EXPECT_THAT(with("M > 1"), ElementsAre("wrong-case m"));
  EXPECT_THAT(with("m > 1 & gone > 1"), ElementsAre("unknown-event m"));
  EXPECT_THAT(with("m > 1 & a > 1"), IsEmpty());
  EXPECT_THAT(with("nonsense &&", "6.1"), IsEmpty());
}

TEST(Mapfile, ReportsEachFaultOnce) {
  EXPECT_THAT(mapped("Our CPUs\nFamily-model,Version,Filename,EventType\nGenuineIntel-6-55,v1,toy,core\n"),
              IsEmpty());
  EXPECT_THAT(mapped("GenuineIntel-6-55,v1,toy,core\n"), ElementsAre("mapfile-row toy"));
  EXPECT_THAT(mapped("Id\nGenuineIntel-6-55;v1;toy;core\n"), ElementsAre("mapfile-row"));
  EXPECT_THAT(mapped("Id\nGenuineIntel-6-55,v1, toy,core\n"), ElementsAre("mapfile-row  toy"));
  for (const std::string pattern : {"GenuineIntel-6-8f", "GenuineIntel-6-0x55", "GenuineIntel-6-(55",
                                    "AuthenticAMD-25-[0-9]", "GenuineIntel-06-55"}) {
    EXPECT_THAT(mapped("Id\n" + pattern + ",v1,toy,core\n"), ElementsAre("mapfile-pattern toy")) << pattern;
  }
  EXPECT_THAT(mapped("Id\nGenuineIntel-6-5[45],v1,toy,core\nGenuineIntel-6-55-[567],v1,toy,core\n"),
              ElementsAre("mapfile-pattern toy"));
  EXPECT_THAT(
      mapped(
          "Id\r\n\r\n# note\r\n\"GenuineIntel-6-55-[567]\",v1,\"toy\",core\r\nGenuineIntel-6-.*,v1,toy,core"),
      IsEmpty());
}

}  // namespace
}  // namespace pmetric::test

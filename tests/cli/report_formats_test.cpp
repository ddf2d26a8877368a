#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.hpp"

namespace pmetric::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

/// One error, whose file and metric have names that mean something in each format.
Files hostile() {
  Files files = toy({});
  files["x86/toy/a,b: <c>.json"] = array({metric("m\n::error::<x>&[l](u){0}\x1b[2J%0A", "a / typo")});
  return files;
}

std::string report(const std::string& format) {
  return Workspace(hostile()).run({"lint", "--format", format}).out;
}

TEST(Reports, SarifHasWhatItsSpecificationRequires) {
  const json log = json::parse(report("sarif"));
  EXPECT_EQ(log["version"], "2.1.0");
  const json& run = log["runs"][0];
  EXPECT_EQ(run["tool"]["driver"]["name"], "pmetric");
  ASSERT_FALSE(run["results"].empty());
  for (const json& result : run["results"]) {
    EXPECT_TRUE(std::ranges::any_of(run["tool"]["driver"]["rules"],
                                    [&](const json& rule) { return rule["id"] == result["ruleId"]; }));
    const json& place = result["locations"][0]["physicalLocation"];
    EXPECT_EQ(place["artifactLocation"]["uri"], "x86/toy/a%2Cb%3A%20%3Cc%3E.json");
    EXPECT_EQ(place["region"]["startLine"], 2);
    EXPECT_THAT(result["message"]["text"].get<std::string>(), Not(HasSubstr("[l](u)")));
  }
}

TEST(Reports, EachGithubLineIsOneAnnotation) {
  const std::string text = report("github");
  for (const std::string_view line : split(trim(text), '\n')) {
    EXPECT_THAT(std::string(line),
                testing::ContainsRegex("^::(error|warning) file=x86/toy/a%2Cb%3A <c>.json,line=2,"));
    EXPECT_THAT(std::string(line), Not(HasSubstr("%0A")));
  }
  EXPECT_THAT(text, HasSubstr("title=unknown-event::"));
}

TEST(Reports, GitlabFingerprintsDifferAndSurviveAMove) {
  const Workspace work(toy({metric("m", "typo / other")}));
  const json before = json::parse(work.run({"lint", "--format", "gitlab"}).out);
  ASSERT_EQ(before.size(), 2);
  EXPECT_NE(before[0]["fingerprint"], before[1]["fingerprint"]);
  EXPECT_EQ(before[0]["check_name"], "unknown-event");
  EXPECT_EQ(before[0]["severity"], "critical");
  EXPECT_EQ(before[0]["location"], json({{"path", "x86/toy/metrics.json"}, {"lines", {{"begin", 2}}}}));
  work.write({{"x86/toy/metrics.json", "\n\n" + work.read("x86/toy/metrics.json")}});
  EXPECT_EQ(json::parse(work.run({"lint", "--format", "gitlab"}).out)[0]["fingerprint"],
            before[0]["fingerprint"]);
}

TEST(Reports, JunitIsWellFormedAndCountsItsCases) {
  const Workspace work(hostile());
  const Outcome outcome = work.run({"lint", "--report", "junit=report.xml"});
  EXPECT_THAT(outcome.out, HasSubstr("unknown event 'typo'")) << "the text still prints";
  EXPECT_THAT(outcome.out, Not(HasSubstr("\x1b")));
  EXPECT_EQ(trim(work.shell("xmllint --xpath '//@failures > 0 and count(//failure) = //@failures and "
                            "count(//testcase) = //@tests' report.xml")
                     .out),
            "true");
}

TEST(Reports, OneThatCannotBeWrittenFailsTheRun) {
  const Workspace work(toy({metric("m", "a / b")}));
  EXPECT_EQ(work.run({"lint", "--report", "sarif=missing/report.sarif"}).status, 2);
  EXPECT_EQ(work.run({"lint", "--report", "pdf=report.pdf"}).status, 2);
}

}  // namespace
}  // namespace pmetric::test

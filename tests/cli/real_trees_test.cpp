#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/workspace.hpp"

namespace pmetric::test {
namespace {

using Json = nlohmann::json;
using testing::IsEmpty;

Json findingsOf(const Outcome& outcome) {
  return Json::parse(outcome.out)["findings"];
}

std::vector<std::string> missingFrom(const std::set<std::string>& all, const std::set<std::string>& others) {
  std::vector<std::string> missing;
  std::ranges::set_difference(all, others, std::back_inserter(missing));
  return missing;
}

void expectReviewedFindings(const std::string& version) {
  std::set<std::string> reviewed;
  std::set<std::string> falseAlarms;
  const std::string list = readFile(sourceFolder() / "tests/reviewed_findings.tsv");
  for (const std::string_view line : split(trim(list), '\n')) {
    const auto cells = split(line, '\t');
    if (line.starts_with('#') || !listed(cells.at(0), version)) continue;
    const std::string key = fmt::format("{} {} {}", cells.at(1), cells.at(2), cells.at(3));
    reviewed.insert(key);
    if (cells.at(4) != "real") falseAlarms.insert(key);
  }
  std::set<std::string> found;
  for (const Json& finding :
       findingsOf(runIn(realTree(version), {"check", "--format=json", "--perf", version}))) {
    const std::string key = fmt::format("{} {} {}", finding.value("rule", ""), finding.value("cpu", ""),
                                        finding.value("name", ""));
    found.insert(key);
    EXPECT_FALSE(finding["severity"] == "error" && falseAlarms.contains(key)) << key;
  }
  EXPECT_THAT(missingFrom(found, reviewed), IsEmpty())
      << "gained: read each, and add it to tests/reviewed_findings.tsv";
  EXPECT_THAT(missingFrom(reviewed, found), IsEmpty()) << "lost";
  EXPECT_LE(falseAlarms.size() * 20, reviewed.size());
}

TEST(RealTrees, Linux612GivesTheReviewedFindings) {
  REQUIRE_SHARED_DATA();
  expectReviewedFindings("6.12");
}

TEST(RealTrees, Linux70GivesTheReviewedFindings) {
  REQUIRE_SHARED_DATA();
  expectReviewedFindings("7.0");
}

TEST(RealDefects, EachVisibleOneIsFoundAndItsFixAccepted) {
  REQUIRE_SHARED_DATA();
  for (const Json& defect : Json::parse(readFile(sharedData() / "defects.json"))) {
    if (defect["detectable"] != "lint" && defect["detectable"] != "symbolic") continue;
    const Workspace work;
    std::vector<Outcome> outcomes;
    for (const char* side : {"bad", "good"}) {
      for (const auto& [name, content] : defect[side].items())
        work.write({{name, content.is_string() ? content.get<std::string>() : content.dump(4)}});
      outcomes.push_back(work.run({"check", "--notes", "--format=json"}));
    }
    EXPECT_GT(findingsOf(outcomes[0]).size(), findingsOf(outcomes[1]).size()) << defect["id"];
    EXPECT_EQ(outcomes[1].status, 0) << defect["id"] << outcomes[1].out;
  }
}

}  // namespace
}  // namespace pmetric::test

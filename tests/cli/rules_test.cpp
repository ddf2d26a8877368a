#include <gmock/gmock.h>

#include "cli/rule_catalogue.hpp"
#include "tests/support/workspace.hpp"
#include "verify/symbolic/verify.hpp"

namespace pmetric::test {
namespace {

using testing::HasSubstr;

std::string verifyNames() {
  std::string names;
  for (const RuleInfo* rule : verifyRules()) names += fmt::format("{} ", rule->name);
  return names;
}

constexpr std::string_view liveExampleMetrics = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles"},
  {"MetricName": "branch_share", "MetricExpr": "branches / instructions"},
  {"MetricName": "kernel_ipc", "MetricExpr": "instructions:k / cycles + instructions / cycles"},
  {"MetricName": "miss_ratio", "MetricExpr": "branch\\-misses / branches", "ScaleUnit": "100%"},
  {"MetricName": "frontend", "MetricExpr": "r1 / cycles", "MetricGroup": "TopdownL1", "ScaleUnit": "100%"},
  {"MetricName": "backend", "MetricExpr": "r2 / cycles", "MetricGroup": "TopdownL1", "ScaleUnit": "100%"},
  {"MetricName": "retiring", "MetricExpr": "r3 / cycles", "MetricGroup": "TopdownL1", "ScaleUnit": "100%"}
])";

Outcome runExample(const RuleInfo& rule, std::string_view text) {
  const Workspace work(
      {{"x86/mapfile.csv", "Id\nGenuineIntel-6-8F,v1,example,core\n"},
       {"x86/standard.json", array({metric("ipc", "instructions / cycles")})},
       {"x86/example/events.json",
        array({event("other", "0xfe"), metric("others", "other", {{"MetricGroup", "Summary"}})})}});
  work.write({{std::string(rule.exampleFile), std::string(text)}});
  if (rule.exampleFile == "recording.txt") {
    work.write({{"x86/example/metrics.json", std::string(liveExampleMetrics)},
                {"pmetric.toml", "[[claim]]\nholds = 'branches <= instructions'\n"}});
    return work.run({"live", "--recording", "recording.txt", "--notes"});
  }
  if (rule.name == "not-rewritten") return work.run({"convert", "expand", "--in-place"});
  if (rule.exampleFile.ends_with("metrics.csv")) return work.run({"check", std::string(rule.exampleFile)});
  return work.run({listed(verifyNames(), rule.name) ? "verify" : "check", "--notes"});
}

TEST(RuleExamples, TheBadOneFiresAndTheGoodOneIsClean) {
  for (const RuleInfo* rule : allRules()) {
    const std::string tag = fmt::format("[{}]", rule->name);
    EXPECT_THAT(runExample(*rule, rule->bad).out, HasSubstr(tag));
    const Outcome good = runExample(*rule, rule->good);
    EXPECT_EQ(good.status, 0) << rule->name << '\n' << good.out << good.err;
    EXPECT_THAT(good.out, testing::Not(HasSubstr(tag)));
  }
}

TEST(RulesCommand, ListsAndExplains) {
  EXPECT_THAT(runIn("/", {"rules"}).out, HasSubstr("unknown-event"));
  EXPECT_THAT(runIn("/", {"rules", "wrong-case"}).out, HasSubstr("What it cannot see"));
  const Outcome unknown = runIn("/", {"rules", "wrong-cas"});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("did you mean 'wrong-case'?"));
}

TEST(RulesCommand, TheManualPageIsCurrent) {
  EXPECT_TRUE(runIn("/", {"rules", "--format", "markdown"}).out == readFile(sourceFolder() / "docs/rules.md"))
      << "run: ./pmetric rules --format markdown > docs/rules.md";
}

}  // namespace
}  // namespace pmetric::test

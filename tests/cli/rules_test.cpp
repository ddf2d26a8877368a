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

Outcome runExample(const RuleInfo& rule, std::string_view text) {
  const Workspace work(
      {{"x86/mapfile.csv", "Id\nGenuineIntel-6-8F,v1,example,core\n"},
       {"x86/standard.json", array({metric("ipc", "instructions / cycles")})},
       {"x86/example/events.json",
        array({event("other", "0xfe"), metric("others", "other", {{"MetricGroup", "Summary"}})})}});
  work.write({{std::string(rule.exampleFile), std::string(text)}});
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

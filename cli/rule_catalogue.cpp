#include "cli/rule_catalogue.hpp"

#include <algorithm>

#include "convert/import/draft.hpp"
#include "convert/rewrite/rewrite.hpp"
#include "grammar/nearest.hpp"
#include "lint/policy.hpp"
#include "lint/rule.hpp"
#include "verify/live/judging/rules.hpp"
#include "verify/symbolic/verify.hpp"

namespace pmetric {

const std::vector<const RuleInfo*>& allRules() {
  static const auto rules = [] {
    std::vector<const RuleInfo*> all = verifyRules();
    all.insert(all.end(), {&unusedWaiver, &notConverted, &notRewritten});
    for (const RuleInfo& rule : liveRules()) all.push_back(&rule);
    for (const Rule* rule : lintRules()) all.push_back(&rule->info);
    std::ranges::sort(all, {}, &RuleInfo::name);
    return all;
  }();
  return rules;
}

const RuleInfo* ruleNamed(std::string_view name) {
  const auto found = std::ranges::find(allRules(), name, &RuleInfo::name);
  return found == allRules().end() ? nullptr : *found;
}

std::string unknownRuleMessage(std::string_view name) {
  Nearest nearest(name);
  for (const RuleInfo* rule : allRules()) nearest.offer(rule->name);
  return fmt::format("unknown rule '{}'; {}", clip(name), nearest.advice("'pmetric rules' lists them"));
}

}  // namespace pmetric

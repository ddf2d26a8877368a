#pragma once

#include <vector>

#include "grammar/finding.hpp"

namespace pmetric {

/// The rules of every command, sorted by name.
const std::vector<const RuleInfo*>& allRules();
/// Null for an unknown name.
const RuleInfo* ruleNamed(std::string_view name);
/// "unknown rule 'x'; did you mean 'y'?"
std::string unknownRuleMessage(std::string_view name);

}  // namespace pmetric

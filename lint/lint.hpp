#pragma once

#include <map>

#include "arch/selection.hpp"
#include "grammar/finding.hpp"

namespace pmetric {

struct LintOptions {
  Selection selection;
  /// Rules that give only notes are skipped unless they are wanted.
  std::function<bool(const RuleInfo&)> runs = [](const RuleInfo&) { return true; };
  unsigned jobs = 1;
  /// A CPU that the others are held to, in place of all of their vendor's.
  std::string like;
};

struct LintResult {
  std::vector<Finding> findings;
  /// For each reason, how many names could not be checked.
  std::map<std::string_view, size_t> uncheckedNames;
};

/// Runs the rules on the chosen CPUs. The findings point into the tree.
LintResult lint(const Tree& tree, const LintOptions& options);

}  // namespace pmetric

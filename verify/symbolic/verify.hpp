#pragma once

#include <map>

#include "arch/selection.hpp"
#include "verify/symbolic/knowledge.hpp"
#include "verify/symbolic/result.hpp"

namespace pmetric {

struct VerifyOptions {
  Selection selection;
  /// False to decide only the claims.
  bool builtInProperties = true;
  /// The user's facts. Each applies to the CPUs that have its names.
  std::vector<Statement> facts;
  std::vector<Statement> claims;
  bool keepsScripts = false;
  unsigned jobs = 1;
  /// Called, one call at a time, as CPUs are finished.
  std::function<void(size_t done, size_t all)> progress;
};

struct VerifyResult {
  /// A statement that applies to some chosen CPU by its keys, but whose names resolve on none.
  struct Unbound {
    const Statement* statement;
    std::string reason;
  };

  /// By CPU, then by metric, with the claims last.
  std::vector<Result> results;
  std::vector<Finding> findings;
  /// Metrics that have an error, or depend on one that has, and so are not analysed.
  size_t brokenMetrics = 0;
  std::vector<Unbound> unbound;
  /// The solver's queries as SMT-LIB, by what they were asked for.
  std::map<std::string, std::string> scripts;
};

/// Decides the built-in properties and the claims on the chosen CPUs. Statements are added to their graphs.
/// Refuses assumptions that contradict each other, and a claim that is defined nowhere.
VerifyResult verify(Tree& tree, const VerifyOptions& options);

/// The rules of the findings that `verify` gives.
std::vector<const RuleInfo*> verifyRules();

}  // namespace pmetric

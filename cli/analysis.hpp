#pragma once

#include "arch/tree.hpp"
#include "cli/config.hpp"
#include "cli/console.hpp"
#include "cli/loading.hpp"
#include "cli/report.hpp"

namespace pmetric {

/// One run of `check`, `lint` or `verify`.
struct Job {
  bool lints = false;
  bool verifies = false;
  bool judgesCounts = false;
  Options options;
  LoadOptions load;
  Config config;
  Console* console = nullptr;

  Tree loadFrom(const FileSystem& files) const;
  /// Whether the run gives a rule's findings.
  bool runs(const RuleInfo& rule) const;
};

/// Runs the rules and the checker on a loaded tree, and gathers all that they say. The report points into the
/// tree.
Report analyse(Tree& tree, const Job& job);

/// The verdicts on the built-in properties of the chosen metrics.
std::vector<Result> provedAbout(Loaded& loaded, const Options& options, Console& console);

}  // namespace pmetric

#pragma once

#include "arch/selection.hpp"
#include "convert/rewrite/rewriter.hpp"
#include "grammar/finding.hpp"

namespace pmetric {

extern const RuleInfo notRewritten;

struct RewriteOptions {
  Rewriter rewriter;
  LoadOptions load;
  Selection selection;
  std::optional<size_t> namedFrom;
};

struct Rewritten {
  /// The new text of each file that changes.
  std::map<Path, std::string> files;
  size_t metrics = 0;
  /// The metrics that were left as they are, with the reason.
  std::vector<Finding> findings;
};

/// Rewrites a tree that was loaded from `files` with `options.load`. The edited text is loaded again, and
/// only what is then proved to show the same values, with no new event, is kept.
Rewritten rewrite(const Tree& tree, const FileSystem& files, const RewriteOptions& options);

}  // namespace pmetric

#pragma once

#include <memory>
#include <set>

#include "arch/file_system.hpp"
#include "cli/git/process.hpp"

namespace pmetric {

/// A git work tree. Nothing here writes to it, to the index or to the object store.
class Repository {
 public:
  /// The one that holds a path. Refuses if there is none.
  static Repository around(const Path& path, const Path& workingDirectory);

  const Path& top() const { return top_; }

  /// The id of a revision's tree; nothing if there is no such revision.
  std::optional<std::string> treeOf(const std::string& revision) const;
  /// The same, but refuses with the cause. A HEAD without commits gives an empty id.
  std::string requireTree(const std::string& revision) const;
  /// The commit at which two revisions parted; the first if they have none in common.
  std::string mergeBase(const std::string& first, const std::string& second) const;

  /// Runs a command that takes paths after "--", on those that reading `paths` can need. Refuses if it fails.
  std::string runOn(std::vector<std::string> arguments, const std::vector<Path>& paths) const;
  /// The tracked files that `paths` can need and that differ in the work tree from a revision's tree.
  std::set<Path> modifiedSince(const std::string& tree, const std::vector<Path>& paths) const;
  std::unique_ptr<Process> start(std::vector<std::string> arguments) const;

 private:
  Repository(Path top, bool ownsEnvironment) : top_(std::move(top)), ownsEnvironment_(ownsEnvironment) {}

  std::optional<std::string> line(std::vector<std::string> arguments) const;
  std::set<std::string> scopesOf(const std::vector<Path>& paths) const;

  Path top_;
  /// Whether the GIT_* variables that a hook is given are about this repository.
  bool ownsEnvironment_;
};

}  // namespace pmetric

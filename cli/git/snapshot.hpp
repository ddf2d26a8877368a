#pragma once

#include <mutex>

#include "cli/git/repository.hpp"

namespace pmetric {

/// The files of a revision or of the index, under the paths that they have in the work tree.
class Snapshot : public MemoryFiles {
 public:
  /// Each holds the part that reading `paths` can need. An empty `tree` is the state before the first commit.
  static std::unique_ptr<Snapshot> ofTree(const Repository& repository, const std::string& tree,
                                          const std::vector<Path>& paths);
  static std::unique_ptr<Snapshot> ofIndex(const Repository& repository, const std::vector<Path>& paths);

  explicit Snapshot(Repository repository) : repository_(std::move(repository)) {}

  // What lies outside the repository, such as an event list, is read from the disk.
  Kind kind(const Path& path) const override;
  std::vector<Item> list(const Path& folder) const override;
  tl::expected<std::string, std::string> read(const Path& file) const override;

  /// The files that one of two snapshots lacks, or that differ between them.
  std::set<Path> differences(const Snapshot& other) const;

 private:
  void add(std::string_view mode, std::string_view id, std::string_view name);
  bool isOutside(const Path& path) const { return !isWithin(path, repository_.top()); }
  tl::expected<std::string, std::string> readObject(const std::string& id) const;

  Repository repository_;
  /// `contents` holds the id of each file's object; these are symbolic links.
  std::set<std::string> links_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Process> objects_;
};

}  // namespace pmetric

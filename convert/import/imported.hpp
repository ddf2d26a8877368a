#pragma once

#include "convert/import/draft.hpp"

namespace pmetric {

/// Drafts as the files of a pmu-events tree, held in memory over those of another file system.
class ImportedFiles : public FileSystem {
 public:
  explicit ImportedFiles(const FileSystem& others) : others_(others) {}

  /// Every root lies below this, far from any tree that it could be taken for a part of.
  static inline const Path home = "/(converted)";

  /// Makes `root` an `arch` folder, or with `loose` a folder for each CPU, or the one CPU's own folder.
  /// Returns the paths to load.
  std::vector<Path> add(std::vector<DraftCpu> cpus, const Path& root, bool loose,
                        const ImportOptions& options);

  Kind kind(const Path& path) const override;
  std::vector<Item> list(const Path& folder) const override;
  tl::expected<std::string, std::string> read(const Path& file) const override;

  /// Moves findings on a tree that was loaded from here to the vendor's own cells and lines.
  void relocate(const Tree& tree, std::vector<Finding>& findings) const;
  std::vector<Finding> skipped() const;

  MemoryFiles memory;

 private:
  const FileSystem& holderOf(const Path& path) const;

  const FileSystem& others_;

  std::deque<DraftCpu> cpus_;
  std::map<Path, const std::vector<DraftEntry>*> drafts_;
};

}  // namespace pmetric

#pragma once

#include <functional>
#include <map>

#include "arch/tree.hpp"
#include "grammar/finding.hpp"

namespace pmetric {

/// A file's text with edits made. Of edits that overlap, only the first is made.
std::string applyEdits(std::string_view text, std::vector<Edit> edits);

/// Files as they would be after some edits, which are only held in memory.
class EditedFiles : public FileSystem {
 public:
  explicit EditedFiles(const FileSystem& original) : original_(original) {}

  Kind kind(const Path& path) const override { return original_.kind(path); }
  std::vector<Item> list(const Path& folder) const override { return original_.list(folder); }
  tl::expected<std::string, std::string> read(const Path& file) const override;

  /// Makes the fixes of some findings on a tree that was loaded from here, and returns how many.
  size_t fix(const Tree& tree, const std::vector<Finding>& findings);
  /// The same for any edits, of which several may be alike.
  size_t edit(const Tree& tree, const std::vector<Edit>& all);
  const std::map<Path, std::string>& edited() const { return edited_; }

 private:
  const FileSystem& original_;
  std::map<Path, std::string> edited_;
};

}  // namespace pmetric

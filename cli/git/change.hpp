#pragma once

#include <set>

#include "arch/layout.hpp"

namespace pmetric {

/// Which CPUs the step from one state of a tree to another can affect.
class Change {
 public:
  /// `modified` must have every file that both states hold with different contents.
  Change(const FileSystem& before, const FileSystem& after, std::set<Path> modified)
      : before_(before), after_(after), modified_(std::move(modified)) {}

  bool touches(const Path& file) const {
    return modified_.contains(file) || before_.kind(file) != after_.kind(file);
  }
  /// Through its own files, its architecture's standard files, or a mapfile row that names it.
  bool affects(const ArchitectureFolder& architecture, const CpuFolder& cpu) const;

 private:
  bool touchesJsonIn(const Path& folder) const;
  bool touchesRowOf(const Path& mapfile, std::string_view folder) const;

  const FileSystem& before_;
  const FileSystem& after_;
  std::set<Path> modified_;
  mutable std::map<Path, bool> touchedFolders_;
  /// For each mapfile, the folders of the rows that only one state has.
  mutable std::map<Path, std::vector<std::string>> remapped_;
};

}  // namespace pmetric

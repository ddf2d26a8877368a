#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arch/file_system.hpp"

namespace pmetric {

/// The files of one CPU, with those of its sys/ folder.
struct CpuFolder {
  Path path;
  /// Below the architecture's folder, as a mapfile names it.
  std::string relative;
  std::vector<Path> files;
  /// Whether the user's paths take it in. Others are only there to be compared with.
  bool chosen = false;
  /// Outside a tree, the files that the user named; their neighbours are only context.
  std::vector<Path> named;
};

struct ArchitectureFolder {
  Path path;
  /// Empty for CPU folders that lie in no tree.
  std::string name;
  std::optional<Path> mapfile;
  std::vector<Path> standardFiles;
  std::vector<CpuFolder> cpus;
  /// Whether the user's paths take in the architecture's own files.
  bool chosen = false;
};

struct Layout {
  std::vector<ArchitectureFolder> architectures;
  /// Folders that hold JSON and are left out, each with the reason.
  std::vector<std::string> skipped;
};

/// Works out which architectures and CPUs some absolute paths stand for. Refuses a path that is missing.
/// The other CPUs of those architectures are only sure to be listed `withSiblings`.
Layout findLayout(const FileSystem& files, const std::vector<Path>& paths, bool withSiblings);

/// The `arch` folder in or around a working directory, or else that directory.
Path treeAround(const FileSystem& files, const Path& workingDirectory);

/// The `pmu-events/arch` folder of a kernel that a path lies in, or leads down to.
std::optional<Path> kernelArchFolder(const FileSystem& files, const Path& path);

/// The major and minor version of the kernel source that holds a path.
std::optional<std::pair<int, int>> kernelVersionAround(const FileSystem& files, const Path& path);

}  // namespace pmetric

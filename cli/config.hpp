#pragma once

#include "arch/file_system.hpp"
#include "arch/kernel.hpp"
#include "verify/symbolic/knowledge.hpp"

namespace pmetric {

/// What pmetric.toml says. Without such a file, everything is empty.
struct Config {
  /// Reads `file`, or with an empty one the nearest pmetric.toml at or above the paths.
  static Config load(const FileSystem& files, Path file, const std::vector<Path>& paths,
                     const Path& workingDirectory);

  Path path;
  Toml data;
  /// Our knowledge of drivers with the file's own PMUs added, if it has any.
  std::optional<Kernel> kernel;
  std::vector<Statement> facts;
  std::vector<Statement> claims;
};

}  // namespace pmetric

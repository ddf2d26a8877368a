#pragma once

#include "arch/kernel.hpp"
#include "lint/policy.hpp"
#include "verify/symbolic/knowledge.hpp"

namespace pmetric {

/// What pmetric.toml says. Without such a file, everything is empty.
struct Config {
  /// The nearest file of a name at or above a path, or nothing.
  static Path nearest(const FileSystem& files, Path path, const char* name = "pmetric.toml");
  /// The one pmetric.toml of some paths, or nothing. Refuses paths that have different ones.
  static Path find(const FileSystem& files, const std::vector<Path>& paths);
  /// An empty path gives an empty configuration.
  static Config load(const FileSystem& files, const Path& file, const Path& workingDirectory);

  Path path;
  Toml data;
  /// Our knowledge of drivers with the file's own PMUs added, if it has any.
  std::optional<Kernel> kernel;
  std::vector<Statement> facts;
  std::vector<Statement> claims;
  Policy policy;
};

/// Refuses a file that cannot be read or is not TOML.
Toml readToml(const FileSystem& files, const Path& file, const Path& workingDirectory);

}  // namespace pmetric

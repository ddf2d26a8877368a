#pragma once

#include "arch/tree.hpp"
#include "cli/config.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"

namespace pmetric {

/// What the shared options say about which files to load. With no PATH, that is the tree around the working
/// directory.
LoadOptions loadOptions(const Options& options, const Console& console);

/// The file that --config names, or else the one above the paths.
Config configFor(const Options& options, const std::vector<Path>& paths, const Console& console,
                 const FileSystem& files = DiskFiles());

/// The files that a command line names, as they are on disk.
struct Loaded {
  Config config;
  LoadOptions options;
  Tree tree;

  /// Refuses a tree in which several CPUs, or none, have metrics.
  Cpu& onlyCpu();
};

/// Refuses a name given to -M that picks nothing. The result lives as long as the console.
Loaded& loadWithConfig(const Options& options, Console& console);

}  // namespace pmetric

#pragma once

#include <deque>
#include <functional>

#include "arch/cpu.hpp"
#include "arch/layout.hpp"

namespace pmetric {

struct LoadOptions {
  /// Absolute.
  std::vector<Path> paths;
  /// File names are shown relative to this.
  Path workingDirectory;
  /// Null for that of the surrounding kernel, or else the newest.
  const PerfVersion* perf = nullptr;
  /// Null for the built-in knowledge alone.
  const Kernel* kernel = nullptr;
  /// Narrow the paths to these folders, or to the one that the mapfile gives an id.
  std::vector<std::string> cpus;
  std::string cpuid;
  /// The event list for files that lie in no tree.
  std::optional<Path> events;
  /// Asked about each CPU that the paths take in; one that fails is left out.
  std::function<bool(const ArchitectureFolder&, const CpuFolder&)> wanted;
  /// Asked about each other CPU of their architectures; one that passes is loaded to be compared with.
  std::function<bool(const ArchitectureFolder&, const CpuFolder&)> alsoLoad;
  /// Whether a CPU of a tree that has no event at all is taken to have no event list.
  bool eventsMayBeElsewhere = false;
  unsigned jobs = 1;
};

struct Tree;
struct Finding;

/// Where the files of a tree were converted from.
struct Provenance {
  virtual ~Provenance() = default;
  /// Moves findings to their places in the original files, and adds those of the conversion.
  virtual void restore(const Tree& tree, std::vector<Finding>& findings) const = 0;
};

/// Everything that a run has read. Its parts point at one another, and stay put when it moves.
struct Tree {
  Tree() = default;
  Tree(Tree&&) noexcept = default;
  Tree& operator=(Tree&&) = default;

  const PerfVersion* perf = nullptr;
  std::vector<std::unique_ptr<JsonFile>> files;
  std::deque<Architecture> architectures;
  std::deque<Cpu> cpus;
  /// What was left out, each with the reason.
  std::vector<std::string> skipped;
  /// Null for files that are in perf's own form.
  std::shared_ptr<const Provenance> provenance;
};

/// Reads and resolves the CPUs that the options pick, which may be none. Faults in the files are kept in
/// the model for the rules to report. Refuses a path, a CPU or an id that does not exist.
Tree loadTree(const FileSystem& files, const LoadOptions& options);

/// Whether a name given for a CPU is its folder under `arch`, or the end of that.
bool namesCpu(std::string_view given, std::string_view cpuName);
std::string cpuName(const ArchitectureFolder& architecture, const CpuFolder& cpu);

}  // namespace pmetric

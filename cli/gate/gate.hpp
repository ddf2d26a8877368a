#pragma once

#include "cli/analysis.hpp"
#include "cli/git/change.hpp"
#include "cli/git/snapshot.hpp"

namespace pmetric {

/// Judges a change, and not a tree: --base, --staged and --pre-commit.
class Gate {
 public:
  /// Null if the options ask for no gate.
  static std::unique_ptr<Gate> open(const Options& options, const LoadOptions& load);

  Gate(const Repository& repository, std::string base, bool staged, const std::vector<Path>& paths);

  /// The state to be judged: the index, or the work tree.
  const FileSystem& files() const { return index_ ? static_cast<const FileSystem&>(*index_) : disk_; }
  /// Leaves out the CPUs that the change cannot affect.
  void narrow(LoadOptions& load, const Config& config, const Options& options);
  /// Takes out of a report on `tree` the findings that the base has too.
  void keepNew(Report& report, const Tree& tree, const Job& job) const;

 private:
  std::vector<Finding> findingsInBase(const Report& report, const Tree& tree, const Job& job,
                                      std::set<std::string>& cpusInBase) const;

  std::string base_;
  DiskFiles disk_;
  std::unique_ptr<Snapshot> before_;
  std::unique_ptr<Snapshot> index_;
  std::optional<Change> change_;
};

}  // namespace pmetric

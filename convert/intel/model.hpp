#pragma once

#include "arch/toml.hpp"
#include "convert/import/draft.hpp"

namespace pmetric::intel {

/// convert/data/intel.toml
const Toml& data();

/// One of Intel's models while it is being converted.
struct Model {
  /// Takes the folder and CPU id from our data, if it has the model.
  Model(std::string shortName, const PerfVersion& version);

  /// The rows of a table in our data that are for this model.
  std::vector<const Toml*> rows(std::string_view table) const;
  /// A key of its own row in our data.
  std::string fact(std::string_view key) const;
  bool isChosen(const ImportOptions& options) const;
  std::vector<DraftEntry>& metrics();
  /// Null if the model's event files lack it, or were not read.
  const DraftEntry* event(std::string_view unit, std::string_view eventName) const;

  /// "SPR"
  std::string name;
  const PerfVersion* perf;
  DraftCpu cpu;
  bool hybrid = false;
  /// By core Unit and name, the file and position of each event.
  std::map<std::pair<std::string, std::string>, std::pair<const std::vector<DraftEntry>*, size_t>> events;
};

/// Adds the constraints, the C-state, TSX and SMI metrics, and the descriptions of groups, and sorts the
/// metrics.
void finishMetrics(Model& model, bool withExtras);

/// Adds what a node of the top-down tree has: its groups, and its place in perf's default output.
void placeInTree(DraftEntry& entry, std::set<std::string>& groups, const Model& model, size_t level,
                 const std::string& parent);
/// Adds the groups of a list that is split at ';' or ','.
void addGroups(std::set<std::string>& groups, std::string list);
/// The first sentence is the brief description.
void describe(DraftEntry& entry, const std::string& description);

}  // namespace pmetric::intel

#pragma once

#include "convert/intel/model.hpp"

namespace pmetric::intel {

/// A model with the files that perfmon's mapfile gives it.
struct MappedModel {
  struct File {
    Path path;
    /// "core", "uncore experimental", "metrics" and so on.
    std::string type;
    /// perf's Unit for a hybrid's kind of core.
    std::string unit;
    Origin origin;
  };

  Model model;
  std::vector<File> files;
};

/// By folder name.
std::vector<MappedModel> readPerfmonMap(const FileSystem& files, const Path& root,
                                        const ImportOptions& options);

}  // namespace pmetric::intel

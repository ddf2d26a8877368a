#pragma once

#include "convert/intel/tma_sheet.hpp"

namespace pmetric::intel {

/// Whether a folder has the mapfile of intel/perfmon.
bool isPerfmon(const FileSystem& files, const Path& folder);
std::vector<DraftCpu> readPerfmon(const FileSystem& files, const Path& root, const ImportOptions& options);

// Inside a checkout, these also convert the events of the models concerned.
std::vector<DraftCpu> readOneFile(const FileSystem& files, const Path& path, bool holdsMetrics,
                                  const ImportOptions& options);
std::vector<DraftCpu> readOneSheet(Sheet sheet, const Path& path, const ImportOptions& options);

}  // namespace pmetric::intel

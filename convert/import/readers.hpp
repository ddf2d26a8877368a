#pragma once

#include "convert/import/draft.hpp"

namespace pmetric {

/// Whether a path is a sheet, Intel's or Arm's JSON, or a checkout of intel/perfmon, and not perf's own form.
bool isVendorInput(const FileSystem& files, const Path& path);
/// Reads any of those, or a folder of Arm's files. Files that only go with the input are read from disk.
std::vector<DraftCpu> readVendorInput(const FileSystem& files, const Path& path,
                                      const ImportOptions& options);

// One for each format.
bool hasPlainHeader(const Sheet& sheet, const ImportOptions& options);
DraftCpu readPlainSheet(const Sheet& sheet, const ImportOptions& options);
DraftCpu readArm(const FileSystem& files, const Path& path, const ImportOptions& options);

/// The tab that holds metrics, or a CSV file split at the separator that gives it a header.
Sheet readMetricSheet(const FileSystem& files, const Path& path, const ImportOptions& options);

}  // namespace pmetric

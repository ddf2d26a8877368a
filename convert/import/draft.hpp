#pragma once

#include <deque>
#include <map>

#include "arch/tree.hpp"
#include "convert/sheet/sheet.hpp"
#include "grammar/finding.hpp"

namespace pmetric {

/// An event or a metric on its way into a pmu-events file.
struct DraftEntry {
  Origin origin;
  /// By perf's key. An empty value is left out.
  std::map<std::string_view, std::string> values;
  /// Where a value comes from, if not from the entry's own place.
  std::map<std::string_view, Origin> origins;

  void set(std::string_view key, std::string text, const Origin& from);
  std::string_view get(std::string_view key) const;
};

/// What every vendor's reader makes of one CPU.
struct DraftCpu {
  /// Both are empty where the input names no CPU.
  std::string architecture;
  std::string folder;
  /// Its rows of the mapfile.
  std::vector<std::string> cpuids;
  std::string version = "v1";
  /// By file name.
  std::map<std::string, std::vector<DraftEntry>> files;
  std::map<std::string, std::string> groupDescriptions;
  /// The vendor's rows that were not converted.
  std::vector<Finding> skipped;
  std::vector<std::shared_ptr<const SourceFile>> sources;

  /// A note for what is meant to be left out, and a warning for what could not be converted.
  void skip(Severity severity, const Origin& origin, std::string_view name, std::string_view why,
            std::string advice = "");
};

struct ImportOptions {
  const PerfVersion* perf = &newestPerf();
  Path workingDirectory;
  unsigned jobs = 1;
  /// Intel's short names, or folder names; none means all.
  std::vector<std::string> models;
  std::string sheet;
  /// Each "KEY=HEADING".
  std::vector<std::string> columns;
  std::string encoding = "UTF-8";
  /// The events that a plain sheet's names are looked up in.
  const Cpu* events = nullptr;
  /// The standard entries that Arm's events may refer to.
  const Architecture* standards = nullptr;
};

extern const RuleInfo notConverted;

/// A vendor's name made safe as that of a file or folder.
std::string fileNameFor(std::string_view name);

}  // namespace pmetric

#pragma once

#include <ostream>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/output/terminal.hpp"
#include "cli/report.hpp"

namespace pmetric {

/// The names that --format and --report take.
std::vector<std::string> reportFormats();

/// Prints a report in the format asked for, and writes the files of --report.
class ReportWriter {
 public:
  /// Refuses a malformed --report at once, before any work is done.
  ReportWriter(const Options& options, Console& console);

  void write(const Report& report) const;
  /// Leaves the reports of a format to the caller. Returns its files, and an empty path for standard output.
  std::vector<Path> take(std::string_view format);

 private:
  void write(std::ostream& out, std::string_view format, const Report& report, bool colour) const;

  /// Each a format and a file; standard output is first, and has an empty path.
  std::vector<std::pair<std::string, Path>> outputs_;
  Console& console_;
};

/// A finding as CI systems want it.
struct Located {
  const Finding* finding;
  /// Relative to the top of the repository.
  std::string path;
  Position start;
  Position end;
  /// The message, with what it is about, the evidence and the next step.
  std::string text;
  /// Unique in the report, and the same when the finding moves to another line.
  std::string fingerprint;
};

// One file each.
void writeTextReport(std::ostream& out, const Report& report, const Palette& palette);
void writeJsonReport(std::ostream& out, const Report& report);
void writeSarif(std::ostream& out, const Report& report, const std::vector<Located>& findings);
void writeGithub(std::ostream& out, const Report& report, std::vector<Located> findings);
void writeGitlab(std::ostream& out, const std::vector<Located>& findings);
void writeJunit(std::ostream& out, const Report& report, const std::vector<Located>& findings);

}  // namespace pmetric

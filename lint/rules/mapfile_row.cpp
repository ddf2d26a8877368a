#include <algorithm>

#include "grammar/nearest.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Architecture& architecture, const MapRow& row, Reporter& report) {
  const SourceFile& source = architecture.mapfile->source;
  const bool hasFolder = std::ranges::any_of(
      architecture.folders, [&](const std::string& folder) { return sameTable(folder, row.folder); });
  if (row.skipped) {
    if (!hasFolder) return;
    report.add({&source, row.line}, row.folder,
               "perf always skips the first line of a mapfile, so this row is lost",
               "put a heading or a comment above it");
  } else if (row.cells.size() < 3) {
    const std::string_view line = trim(row.line.of(source.text()));
    const bool otherSeparator = line.find_first_of(";\t") != std::string_view::npos;
    report.add({&source, row.line}, "", "this row has fewer than three cells, which stops perf's build",
               line.empty()     ? "remove the spaces on this line"
               : otherSeparator ? "separate the cells with commas"
                                : "write pattern,version,folder,core");
  } else if (!hasFolder && !(row.cells[0].begin == row.cells[0].end && row.folder.empty())) {
    Nearest nearest(row.folder);
    for (const std::string& folder : architecture.folders) nearest.offer(folder);
    report.add(
        {&source, row.cells[2]}, row.folder,
        fmt::format("there is no folder '{}' with JSON files, so perf drops this row", clip(row.folder)),
        nearest.advice("name a folder below the mapfile's own"));
  }
}

}  // namespace

extern const Rule mapfileRow{
    .info =
        {
            .name = "mapfile-row",
            .severity = Severity::Error,
            .summary = "A mapfile row is one that perf cannot use.",
            .explanation = "A row has a pattern, a version, a folder and a type, separated by commas with no "
                           "spaces. perf always skips the first line, and silently drops a row whose folder "
                           "does not exist.",
            .cannotSee = "The version and the type, which perf does not read.",
            .bad = R"(Family-model,Version,Filename,EventType
GenuineIntel-6-8F,v1,example,core
GenuineIntel-6-CF,v1,exampel,core)",
            .good = R"(Family-model,Version,Filename,EventType
GenuineIntel-6-8F,v1,example,core
GenuineIntel-6-CF,v1,example,core)",
            .exampleFile = "x86/mapfile.csv",
        },
    .onMapRow = check,
};

}  // namespace pmetric::rules

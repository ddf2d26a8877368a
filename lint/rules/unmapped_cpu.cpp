#include <algorithm>

#include "grammar/nearest.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, Reporter& report) {
  const Architecture& architecture = *cpu.architecture;
  const auto own =
      std::ranges::find_if(cpu.files, [](const JsonFile* file) { return !file->inSystemFolder(); });
  if (architecture.name.empty() || architecture.name == "common" || own == cpu.files.end()) return;
  if (!architecture.mapfile) {
    report.add({&(*own)->source, {}}, cpu.folder,
               "the architecture has no mapfile.csv, so perf never picks this folder", "add one");
    return;
  }
  for (const MapRow& row : architecture.mapfile->rows) {
    // A row that is broken, or that misspells the folder, has a finding of its own.
    const bool dangles = std::ranges::none_of(
        architecture.folders, [&](const std::string& folder) { return sameTable(folder, row.folder); });
    if (sameTable(row.folder, cpu.folder)) return;
    if (dangles && !row.skipped && architecture.chosen &&
        (row.cells.size() < 3 || !Nearest(row.folder).offer(cpu.folder).name().empty()))
      return;
  }
  report.add({&architecture.mapfile->source, {}}, cpu.folder,
             fmt::format("no row names the folder '{}', so perf never picks it", cpu.folder),
             fmt::format("add the row 'PATTERN,v1,{},core'", cpu.folder));
}

}  // namespace

extern const Rule unmappedCpu{
    .info =
        {
            .name = "unmapped-cpu",
            .severity = Severity::Warning,
            .summary = "No mapfile row names a CPU's folder.",
            .explanation = "perf compiles the folder's events and metrics in, but never picks them. A folder "
                           "that holds only `sys/` needs no row.",
            .cannotSee = "Rows that the kernel will add with a later patch.",
            .bad = R"(Family-model,Version,Filename,EventType
)",
            .good = R"(Family-model,Version,Filename,EventType
GenuineIntel-6-8F,v1,example,core)",
            .exampleFile = "x86/mapfile.csv",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

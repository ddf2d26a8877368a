#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Architecture& architecture, const MapRow& row, Reporter& report) {
  if (row.skipped || row.folder.empty()) return;
  const Mapfile& mapfile = *architecture.mapfile;
  const Location where{&mapfile.source, row.cells[0]};
  const std::string pattern = clip(row.cells[0].of(mapfile.source.text()));
  if (!row.pattern.error().empty()) {
    report.add(where, row.folder,
               fmt::format("perf cannot use the pattern '{}': {}", pattern, row.pattern.error()),
               "correct it");
    return;
  }
  const std::vector<std::string> ids = row.pattern.samples();
  if (ids.empty()) {
    report.add(where, row.folder, fmt::format("the pattern '{}' matches no CPU id", pattern),
               std::string(row.pattern.idForm()));
    return;
  }
  const MapRow* winner = nullptr;
  for (const std::string& id : ids) {
    winner = mapfile.rowFor(id);
    if (winner == nullptr || winner >= &row) return;
  }
  Finding& finding =
      report.add(where, row.folder, fmt::format("earlier rows take the CPUs that '{}' matches", pattern),
                 "put the narrower row first, or remove this one");
  finding.related = Location{&mapfile.source, winner->line};
  finding.severity = Severity::Warning;
}

}  // namespace

extern const Rule mapfilePattern{
    .info =
        {
            .name = "mapfile-pattern",
            .severity = Severity::Error,
            .summary = "A mapfile row can match no CPU.",
            .explanation = "The pattern must match the whole id in the form in which perf prints it on that "
                           "architecture, and the first matching row wins.",
            .cannotSee = "Whether the id is the one that the vendor gave the CPU.",
            .bad = R"(Family-model,Version,Filename,EventType
GenuineIntel-18-0[13],v1,example,core)",
            .good = R"(Family-model,Version,Filename,EventType
GenuineIntel-18-[13],v1,example,core)",
            .exampleFile = "x86/mapfile.csv",
        },
    .onMapRow = check,
};

}  // namespace pmetric::rules

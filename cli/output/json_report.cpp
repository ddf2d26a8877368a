#include "cli/output/json.hpp"
#include "cli/output/report_formats.hpp"

namespace pmetric {

void writeJsonReport(std::ostream& out, const Report& report) {
  JsonWriter json(out);
  writeFindings(json, report.findings);
  json.object("summary", [&](JsonWriter& summary) {
    summary.member("perf", report.perf)
        .count("cpus", report.cpus)
        .count("metrics", report.metrics)
        .count("events", report.events);
    summary.count("errors", report.count(Severity::Error)).count("warnings", report.count(Severity::Warning));
    summary.count("notes", report.count(Severity::Note)).strings("not_checked", report.notChecked);
  });
}

}  // namespace pmetric

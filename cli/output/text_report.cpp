#include <fmt/format.h>

#include "cli/output/report_formats.hpp"
#include "cli/output/text.hpp"
#include "grammar/text.hpp"

namespace pmetric {

void writeTextReport(std::ostream& out, const Report& report, const Palette& palette) {
  writeFindings(out, report.findings, palette);
  out << fmt::format("Checked {} and {} on {}, for perf {}.\n", counted(report.metrics, "metric"),
                     counted(report.events, "event"), counted(report.cpus, "CPU"), report.perf);
  for (const std::string& what : report.notChecked) out << "Not checked: " << printable(what) << ".\n";
  std::vector<std::string> totals;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    if (const size_t count = report.count(severity); count > 0)
      totals.push_back(palette.of(severity, counted(count, nameOf(severity))));
  }
  out << (totals.empty() ? palette.good("No errors or warnings") : fmt::format("{}", fmt::join(totals, ", ")))
      << ".\n";
}

}  // namespace pmetric

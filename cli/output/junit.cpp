#include <fmt/format.h>

#include "cli/output/report_formats.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : printable(text))
    result += contains("<>&\"'", {&c, 1}) ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  return result;
}

}  // namespace

// A finding is a failed case, and what was not decided a skipped one. A note fails nothing, so it passes with
// its text.
void writeJunit(std::ostream& out, const Report& report, const std::vector<Located>& findings) {
  const std::vector<std::string> undecided = report.undecided();
  const size_t failures = report.count(Severity::Error) + report.count(Severity::Warning);
  // Some readers take a report with no case for a run that never happened.
  const size_t tests = findings.size() + undecided.size() + (failures == 0 ? 1 : 0);
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  out << fmt::format(
      "  <testsuite name=\"pmetric\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n", tests,
      failures, undecided.size());
  if (failures == 0) out << "    <testcase classname=\"pmetric\" name=\"no errors or warnings\"/>\n";
  for (const Located& located : findings) {
    const Finding& finding = *located.finding;
    const std::string place =
        escaped(fmt::format("{}:{}:{}", located.path, located.start.line, located.start.column));
    out << fmt::format("    <testcase classname=\"{}\" name=\"{} at {}\">\n      ",
                       escaped(finding.cpu.empty() ? "pmetric" : finding.cpu), finding.rule, place);
    if (finding.severity == Severity::Note) {
      out << fmt::format("<system-out>{}</system-out>", escaped(located.text));
    } else {
      out << fmt::format(R"(<failure type="{}" message="{}">{}: {}</failure>)", nameOf(finding.severity),
                         escaped(finding.message), place, escaped(located.text));
    }
    out << "\n    </testcase>\n";
  }
  for (const std::string& what : undecided)
    out << fmt::format(
        "    <testcase classname=\"pmetric\" name=\"{}\">\n      <skipped/>\n    </testcase>\n",
        escaped(what));
  out << "  </testsuite>\n</testsuites>\n";
}

}  // namespace pmetric

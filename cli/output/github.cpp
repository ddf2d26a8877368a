#include <fmt/format.h>

#include "cli/output/report_formats.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

/// As actions/toolkit escapes a command's message, and with `special` its properties.
std::string escaped(std::string_view text, std::string_view special = "%") {
  std::string result;
  for (const char c : printable(text))
    result += contains(special, {&c, 1}) ? fmt::format("%{:02X}", static_cast<int>(c)) : std::string(1, c);
  return result;
}

}  // namespace

void writeGithub(std::ostream& out, const Report& report, std::vector<Located> findings) {
  // GitHub shows only the first ten of each kind.
  std::ranges::stable_sort(findings, std::greater(),
                           [](const Located& located) { return located.finding->severity; });
  for (const Located& located : findings) {
    const Severity severity = located.finding->severity;
    // Columns are only allowed within one line, and the last is part of the range.
    const uint32_t lastColumn = located.end.line == located.start.line
                                    ? std::max(located.end.column - 1, located.start.column)
                                    : located.start.column;
    out << fmt::format("::{} file={},line={},col={},endColumn={},title={}::{}\n",
                       severity == Severity::Note ? "notice" : nameOf(severity), escaped(located.path, "%:,"),
                       located.start.line, located.start.column, lastColumn, located.finding->rule,
                       escaped(located.text));
  }
  for (const std::string& what : report.undecided())
    out << fmt::format("::notice title=pmetric::{}\n", escaped(what));
}

}  // namespace pmetric

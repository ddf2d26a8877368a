#include <csv.h>
#include <fmt/format.h>

#include "convert/sheet/sheet.hpp"
#include "grammar/finding.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

bool needsGuard(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  return !text.empty() && (contains("\t\r", text.substr(0, 1)) ||
                           (!trim(text).empty() && contains("=+-@", trim(text).substr(0, 1))));
}

struct Reading {
  Sheet sheet;
  Row row;
  /// The cell being read, which ends where the parser is.
  Origin origin;

  static void endCell(void* bytes, size_t size, void* state) {
    Reading& reading = *static_cast<Reading*>(state);
    std::string_view text(static_cast<const char*>(bytes), size);
    if (text.starts_with('\'') && needsGuard(text)) text.remove_prefix(1);
    reading.row.add(text, reading.origin);
    reading.origin.where.span.begin = reading.origin.where.span.end + 1;
    ++reading.origin.column;
  }

  static void endRow(int ending, void* state) {
    Reading& reading = *static_cast<Reading*>(state);
    const uint32_t at = reading.origin.where.span.end;
    if (!reading.row.cells.empty()) reading.sheet.rows.push_back(std::move(reading.row));
    reading.row = {};
    const bool continuesEnding = ending == '\n' && at > 0 && reading.sheet.source->text()[at - 1] == '\r';
    reading.origin = {
        {reading.origin.where.file, {at + 1, at}}, reading.origin.row + (continuesEnding ? 0 : 1), 1};
  }
};

}  // namespace

Sheet readCsv(std::shared_ptr<const SourceFile> source, char separator) {
  const std::string_view text = source->text();
  const uint32_t start = text.starts_with("\xef\xbb\xbf") ? 3 : 0;
  Reading reading{.origin = {{source.get(), {start, start}}, 1, 1}};
  reading.sheet.source = std::move(source);
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&parser, separator);
  csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  // Byte by byte, since the library does not say where a cell lies.
  uint32_t& at = reading.origin.where.span.end;
  while (at < text.size() &&
         csv_parse(&parser, &text[at], 1, Reading::endCell, Reading::endRow, &reading) == 1)
    ++at;
  const bool whole = at == text.size() && csv_fini(&parser, Reading::endCell, Reading::endRow, &reading) == 0;
  csv_free(&parser);
  if (!whole)
    throw Refusal(fmt::format(
        "{}: a quote is out of place or not closed; put the whole cell in quotes, and double those inside it",
        reading.origin.describe()));
  return std::move(reading.sheet);
}

std::string writeCsv(const TextTable& table, char separator) {
  // Without this mark, Excel reads UTF-8 as another encoding.
  std::string text = "\xef\xbb\xbf";
  for (const std::vector<std::string>& row : table) {
    for (const std::string& cell : row) {
      const std::string guarded = needsGuard(cell) ? "'" + cell : cell;
      std::string quoted(2 * guarded.size() + 2, '\0');
      quoted.resize(csv_write(quoted.data(), quoted.size(), guarded.data(), guarded.size()));
      text += quoted + (&cell == &row.back() ? "\r\n" : std::string(1, separator));
    }
  }
  return text;
}

}  // namespace pmetric

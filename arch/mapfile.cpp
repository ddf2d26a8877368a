#include "arch/mapfile.hpp"

#include <algorithm>

#include "grammar/text.hpp"

namespace pmetric {
namespace {

/// The cells of a line, without the quotes that a spreadsheet puts round them.
std::vector<Span> cellsOf(std::string_view text, Span line) {
  std::vector<Span> cells;
  for (uint32_t begin = line.begin; begin <= line.end;) {
    const auto next = [&](char c, uint32_t from) {
      return static_cast<uint32_t>(std::min<size_t>(text.substr(0, line.end).find(c, from), line.end));
    };
    const bool quoted = begin < line.end && text[begin] == '"';
    const Span cell = quoted ? Span{begin + 1, next('"', begin + 1)} : Span{begin, next(',', begin)};
    cells.push_back(cell);
    begin = next(',', cell.end) + 1;
  }
  return cells;
}

}  // namespace

Mapfile::Mapfile(std::string path, std::string text, std::string_view architectureName,
                 const PerfVersion& perf)
    : source(std::move(path), std::move(text)), architecture(architectureName) {
  const std::string_view all = source.text();
  for (uint32_t begin = 0; begin < all.size();) {
    const Span line{begin, static_cast<uint32_t>(std::min(all.find_first_of("\r\n", begin), all.size()))};
    begin = line.end + 1;
    std::vector<Span> cells = cellsOf(all, line);
    const std::string_view pattern = cells[0].of(all);
    if (line.begin == line.end || pattern.starts_with('#')) continue;
    if (architecture.empty()) architecture = architectureOfId(pattern);
    const std::string_view folder = cells.size() > 2 ? cells[2].of(all) : "";
    // perf takes headings below a title for a row without a folder, which it drops.
    if (line.begin > 0 && folder == "Filename") continue;
    rows.push_back({line, std::move(cells), CpuidPattern(architecture, std::string(pattern), perf), folder,
                    line.begin == 0});
  }
}

const MapRow* Mapfile::rowFor(const std::string& cpuid) const {
  const auto found = std::ranges::find_if(
      rows, [&](const MapRow& row) { return !row.skipped && row.pattern.matches(cpuid); });
  return found == rows.end() ? nullptr : &*found;
}

bool sameTable(std::string_view folder, std::string_view other) {
  const auto identifier = [](char c) { return c == '/' || c == '-' ? '_' : c; };
  return std::ranges::equal(folder, other, {}, identifier, identifier);
}

}  // namespace pmetric

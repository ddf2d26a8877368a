#include "convert/intel/tma_sheet.hpp"

#include <algorithm>

namespace pmetric::intel {
namespace {

bool isHeader(const Row& row) {
  return row.cells.size() > 2 && equalIgnoringCase(row.cells[0].text, "Key") &&
         equalIgnoringCase(row.cells[1].text, "Level1");
}

std::string perfNameFor(std::string name) {
  std::erase(name, ' ');
  std::ranges::replace(name, '.', '_');
  return "tma_" + lower(name);
}

}  // namespace

bool TmaSheet::isOne(const Sheet& sheet) {
  return std::ranges::any_of(sheet.rows, isHeader);
}

TmaSheet::TmaSheet(Sheet sheet) : source(sheet.source), rows_(std::move(sheet.rows)) {
  const auto header = std::ranges::find_if(rows_, isHeader);
  readHeader(*header, header == rows_.begin() ? nullptr : &*(header - 1));
  std::vector<Line*> path;
  for (auto row = header + 1; row != rows_.end(); ++row) readLine(*row, path);
}

void TmaSheet::readHeader(const Row& header, const Row* above) {
  bool pastModels = false;
  for (const Cell& cell : std::span(header.cells).subspan(1)) {
    const uint32_t index = cell.origin.column;
    const std::string heading = lower(cell.text);
    headings_.emplace(heading, index);
    pastModels =
        pastModels || heading == "locate-with" || heading == "count domain" || heading.starts_with("metric ");
    if (pastModels) continue;
    if (heading.starts_with("level")) {
      levels_.push_back(index);
      continue;
    }
    Column& column =
        columns.emplace_back(Column{index, {}, above != nullptr && lower(above->at(index).text) == "server"});
    for (const std::string_view model : split(cell.text, '/')) column.models.emplace_back(trim(model));
  }
  headings_["key"] = header.cells[0].origin.column;
}

void TmaSheet::readLine(const Row& row, std::vector<Line*>& path) {
  const std::string& key = row.at(headings_["key"]).text;
  const std::string kind = lower(key.substr(0, key.find_first_of("/_.")));
  const auto level =
      std::ranges::find_if(levels_, [&](uint32_t index) { return !row.at(index).text.empty(); });
  if (key == ".") return;
  if (level == levels_.end() || !listed("fe bad be ret info bottleneck aux", kind))
    return strays.push_back(&row);
  Line& line = lines.emplace_back(Line{.row = &row, .name = &row.at(*level)});
  if (kind == "info" || kind == "bottleneck") {
    line.kind = Line::Kind::Metric;
    line.perfName = perfNameFor(key + "_" + line.name->text);
  } else if (kind != "aux") {
    line.kind = Line::Kind::Node;
    line.perfName = perfNameFor(line.name->text);
    line.level = level - levels_.begin() + 1;
    while (!path.empty() && path.back()->level >= line.level) path.pop_back();
    if (!path.empty()) path.back()->children.push_back(&line);
    line.parent = path.empty() ? nullptr : path.back();
    path.push_back(&line);
  }
  byName_.emplace(line.name->text, &line);
}

const TmaSheet::Column* TmaSheet::column(std::string_view model) const {
  const auto found = std::ranges::find_if(columns, [&](const Column& one) {
    return std::ranges::any_of(one.models,
                               [&](const std::string& own) { return equalIgnoringCase(own, model); });
  });
  return found == columns.end() ? nullptr : &*found;
}

const Cell& TmaSheet::formula(const Line& line, const Column& from) const {
  for (const Column& one : columns) {
    const Cell& own = line.row->at(one.index);
    if (one.index >= from.index && (from.server || !one.server) && !own.text.empty()) return own;
  }
  return line.row->at(0);
}

const Cell& TmaSheet::cell(const Line& line, std::string_view heading) const {
  const auto found = headings_.find(heading);
  return line.row->at(found == headings_.end() ? 0 : found->second);
}

const TmaSheet::Line* TmaSheet::find(const std::string& name) const {
  const auto found = byName_.find(name);
  return found == byName_.end() ? nullptr : found->second;
}

}  // namespace pmetric::intel

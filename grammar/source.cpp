#include "grammar/source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/finding.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

constexpr uint32_t markSpacing = 1024;

}  // namespace

size_t SourceFile::lineIndex(uint32_t offset) const {
  // Most files have no finding, so lines are only indexed on demand.
  std::call_once(indexed_, [this] {
    lineStarts_.push_back(0);
    for (size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
      lineStarts_.push_back(static_cast<uint32_t>(at + 1));
    }
  });
  return std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin() - 1;
}

size_t SourceFile::columnsIn(Span span) const {
  const std::string_view part = span.of(text_);
  return columns_ == Columns::Cells ? std::ranges::count(part, '\t') : countCharacters(part);
}

size_t SourceFile::columnsBefore(uint32_t offset) const {
  std::call_once(marked_, [this] {
    marks_.push_back(0);
    for (uint32_t at = 0; at < text_.size(); at += markSpacing)
      marks_.push_back(marks_.back() + columnsIn({at, at + markSpacing}));
  });
  return marks_[offset / markSpacing] + columnsIn({offset - offset % markSpacing, offset});
}

Position SourceFile::position(uint32_t offset) const {
  const size_t line = lineIndex(offset);
  const uint32_t start = lineStarts_[line];
  // A program may save a whole file as one line, which must not be counted again for each finding.
  const size_t before = offset - start > 4 * markSpacing ? columnsBefore(offset) - columnsBefore(start)
                                                         : columnsIn({start, offset});
  return {static_cast<uint32_t>(line + firstLine_), static_cast<uint32_t>(before + 1)};
}

Span SourceFile::lineAround(uint32_t offset) const {
  const size_t line = lineIndex(offset);
  Span span{lineStarts_[line], static_cast<uint32_t>(text_.size())};
  if (line + 1 < lineStarts_.size()) span.end = lineStarts_[line + 1] - 1;
  if (span.end > span.begin && text_[span.end - 1] == '\r') --span.end;
  return span;
}

void refuseAt(const Location& where, std::string_view message) {
  const Position position = where.position();
  throw Refusal(fmt::format("{}:{}:{}: {}", where.file->path(), position.line, position.column, message));
}

}  // namespace pmetric

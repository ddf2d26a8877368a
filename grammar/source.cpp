#include "grammar/source.hpp"

#include <algorithm>

#include "grammar/text.hpp"

namespace pmetric {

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

Position SourceFile::position(uint32_t offset) const {
  const size_t line = lineIndex(offset);
  const std::string_view start = Span{lineStarts_[line], offset}.of(text_);
  const size_t before = columns_ == Columns::Cells ? std::ranges::count(start, '\t') : countCharacters(start);
  return {static_cast<uint32_t>(line + firstLine_), static_cast<uint32_t>(before + 1)};
}

Span SourceFile::lineAround(uint32_t offset) const {
  const size_t line = lineIndex(offset);
  Span span{lineStarts_[line], static_cast<uint32_t>(text_.size())};
  if (line + 1 < lineStarts_.size()) span.end = lineStarts_[line + 1] - 1;
  if (span.end > span.begin && text_[span.end - 1] == '\r') --span.end;
  return span;
}

}  // namespace pmetric

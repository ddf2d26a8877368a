#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace pmetric {

/// A half-open range of bytes.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
  bool operator==(const Span&) const = default;
};

/// Both count from 1. The column counts characters, not bytes.
struct Position {
  uint32_t line = 1;
  uint32_t column = 1;
};

/// The text of a file or of a command-line argument. Locations point at it, so it does not move.
class SourceFile {
 public:
  /// A workbook's text has a tab after each cell, and its columns are those of the sheet.
  enum class Columns : uint8_t { Characters, Cells };

  SourceFile(std::string path, std::string text, Columns columns = Columns::Characters,
             uint32_t firstLine = 1)
      : path_(std::move(path)), text_(std::move(text)), columns_(columns), firstLine_(firstLine) {}

  const std::string& path() const { return path_; }
  std::string_view text() const { return text_; }
  Position position(uint32_t offset) const;
  /// The line that holds `offset`, without its line ending.
  Span lineAround(uint32_t offset) const;

 private:
  size_t lineIndex(uint32_t offset) const;
  size_t columnsIn(Span span) const;
  size_t columnsBefore(uint32_t offset) const;

  std::string path_;
  std::string text_;
  Columns columns_;
  /// Above 1 for an excerpt of a file that is too large to hold.
  uint32_t firstLine_;

  mutable std::once_flag indexed_;
  mutable std::vector<uint32_t> lineStarts_;
  /// The columns up to each of some evenly spaced bytes, as if the text were one line.
  mutable std::once_flag marked_;
  mutable std::vector<size_t> marks_;
};

struct Location {
  const SourceFile* file = nullptr;
  Span span;

  Position position() const { return file->position(span.begin); }
};

/// Throws a Refusal that starts with the place.
[[noreturn]] void refuseAt(const Location& where, std::string_view message);

}  // namespace pmetric

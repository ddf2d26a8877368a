#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "grammar/source.hpp"

namespace pmetric {

constexpr size_t maxUnpackedBytes = size_t{256} << 20U;

/// A place in a vendor's file.
struct Origin {
  Location where;
  /// For a cell, both count from 1; otherwise they are 0.
  uint32_t row = 0;
  uint32_t column = 0;

  /// "C5"
  std::string cellName() const;
  /// "file:line:column", with the cell's name if it is one.
  std::string describe() const;
};

struct Cell {
  /// Without the spaces around it, and never empty in a row.
  std::string text;
  Origin origin;
};

/// The cells of a row that hold anything, from left to right.
struct Row {
  std::vector<Cell> cells;
  /// By column, the cells of rows above that are merged down over this one.
  std::map<uint32_t, Cell> merged;

  /// An empty cell where there is none.
  const Cell& at(uint32_t column) const;
  /// The same, or else the cell that is merged over it.
  const Cell& shownAt(uint32_t column) const;
  /// Leaves out a cell that is blank.
  void add(std::string_view text, const Origin& origin);
};

/// One tab of a workbook, or a CSV file. It has no empty rows.
struct Sheet {
  std::string name;
  std::shared_ptr<const SourceFile> source;
  std::vector<Row> rows;
};

using TextTable = std::vector<std::vector<std::string>>;

/// Refuses text whose quotes are not closed.
Sheet readCsv(std::shared_ptr<const SourceFile> source, char separator);
/// Every visible tab. Refuses what is no workbook, or unpacks past `maxUnpackedBytes`.
std::vector<Sheet> readXlsx(const std::string& shownAs, std::string_view bytes);

/// A cell that a spreadsheet could take for a formula gets an apostrophe, which `readCsv` takes off again.
std::string writeCsv(const TextTable& table, char separator);
std::string writeXlsx(const TextTable& table);

/// Refuses bytes that are not in that encoding, with their line.
std::string toUtf8(const std::string& shownAs, std::string bytes, const std::string& encoding);

}  // namespace pmetric

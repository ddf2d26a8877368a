#pragma once

#include "convert/intel/model.hpp"

namespace pmetric::intel {

/// The layout of one of Intel's top-down spreadsheets.
class TmaSheet {
 public:
  struct Line {
    enum class Kind : uint8_t { Node, Metric, Macro };

    Kind kind = Kind::Macro;
    const Row* row = nullptr;
    const Cell* name = nullptr;
    std::string perfName;
    /// For a node of the tree.
    size_t level = 0;
    const Line* parent = nullptr;
    std::vector<const Line*> children;
  };
  struct Column {
    uint32_t index = 0;
    std::vector<std::string> models;
    bool server = false;
  };

  static bool isOne(const Sheet& sheet);
  explicit TmaSheet(Sheet sheet);

  const Column* column(std::string_view model) const;
  /// The first cell that is filled, from a model's column rightwards; a client skips the servers'.
  const Cell& formula(const Line& line, const Column& from) const;
  const Cell& cell(const Line& line, std::string_view heading) const;
  const Line* find(const std::string& name) const;

  std::shared_ptr<const SourceFile> source;
  std::vector<Column> columns;
  std::deque<Line> lines;
  /// Rows with a key that we do not know, or with no name.
  std::vector<const Row*> strays;

 private:
  void readHeader(const Row& header, const Row* above);
  void readLine(const Row& row, std::vector<Line*>& path);

  std::vector<Row> rows_;
  std::map<std::string, uint32_t, std::less<>> headings_;
  std::vector<uint32_t> levels_;
  std::map<std::string, const Line*> byName_;
};

/// Adds the metrics of a column to a model, under a Unit if it is a hybrid.
void convertColumn(const TmaSheet& sheet, const TmaSheet::Column& column, Model& model,
                   const std::string& unit);

}  // namespace pmetric::intel

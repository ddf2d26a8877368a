#include <fmt/format.h>

#include <algorithm>

#include "arch/generic_events.hpp"
#include "convert/import/readers.hpp"
#include "convert/import/typed_formula.hpp"
#include "convert/sheet/export.hpp"

namespace pmetric {
namespace {

constexpr size_t deepestReference = 100;

/// Headings in lower case, with only their letters.
constexpr auto plainWords = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"MetricName", "name metric"},
    {"MetricExpr", "formula expression expr metricformula metricexpression"},
    {"BriefDescription", "description metricdescription"},
    {"ScaleUnit", "units unitofmeasure"},
    {"MetricGroup", "group groups metricgroups"},
    {"MetricThreshold", "threshold"},
    {"MetricConstraint", "constraint"},
    {"Unit", "pmu"},
});

std::string squeezed(std::string_view heading) {
  std::string letters = lower(heading);
  std::erase_if(
      letters, [](char c) { return c == ' ' || c == '_' || c == '-' || c == ':' || c == '\n' || c == '\r'; });
  return letters;
}

std::string_view keyForWord(std::string_view heading) {
  const std::string word = squeezed(heading);
  for (const std::string_view key : split(metricKeys, ' ')) {
    if (lower(key) == word) return key;
  }
  const auto* plain =
      std::ranges::find_if(plainWords, [&](const auto& one) { return listed(one.second, word); });
  return plain != plainWords.end() ? plain->first : "";
}

struct Header {
  /// By key; a key that has two is ambiguous.
  std::multimap<std::string_view, const Cell*> columns;
  std::vector<const Cell*> ignored;

  Header(const Row& row, const ImportOptions& options) {
    std::map<std::string, std::string_view> mapped;
    for (const std::string& column : options.columns) {
      const size_t equals = column.find('=');
      const std::string word = column.substr(0, equals);
      const std::string_view key = word == "unit" ? "ScaleUnit" : keyForWord(word);
      if (equals == std::string::npos || key.empty())
        throw Refusal(fmt::format("--column {}: write KEY=HEADING, where KEY is name, formula, description, "
                                  "unit, group, threshold or a key of perf's",
                                  column));
      mapped[squeezed(column.substr(equals + 1))] = key;
    }
    for (const Cell& cell : row.cells) {
      const auto own = mapped.find(squeezed(cell.text));
      const std::string_view key = own != mapped.end() ? own->second : keyForWord(cell.text);
      const bool givenAway = own == mapped.end() &&
                             std::ranges::any_of(mapped, [&](const auto& one) { return one.second == key; });
      key.empty() || givenAway ? ignored.push_back(&cell) : static_cast<void>(columns.emplace(key, &cell));
    }
  }

  bool isComplete() const { return columns.contains("MetricName") && columns.contains("MetricExpr"); }
  const Cell& heading(std::string_view key) const { return *columns.find(key)->second; }
};

class PlainReader {
 public:
  PlainReader(const Sheet& sheet, const ImportOptions& options)
      : options_(options),
        first_(std::ranges::find_if(sheet.rows,
                                    [&](const Row& row) { return Header(row, options).isComplete(); })),
        end_(sheet.rows.end()),
        header_(*first_, options) {
    cpu_.sources.push_back(sheet.source);
  }

  DraftCpu read() {
    checkHeader();
    for (auto row = first_ + 1; row != end_; ++row)
      formulas_[cellOf(*row, "MetricName").text] = cellOf(*row, "MetricExpr").text;
    for (auto row = first_ + 1; row != end_; ++row) readRow(*row);
    return std::move(cpu_);
  }

 private:
  const Cell& cellOf(const Row& row, std::string_view key) const {
    const uint32_t column = header_.heading(key).origin.column;
    return key == "MetricName" ? row.at(column) : row.shownAt(column);
  }

  void checkHeader() {
    for (const auto& [key, cell] : header_.columns) {
      if (cell == &header_.heading(key)) continue;
      throw Refusal(fmt::format("{}: '{}' and '{}' could both be {}; choose with --column {}=HEADING",
                                cell->origin.describe(), header_.heading(key).text, cell->text, key, key));
    }
    for (const std::string& column : options_.columns) {
      const std::string heading = column.substr(column.find('=') + 1);
      if (std::ranges::none_of(first_->cells,
                               [&](const Cell& cell) { return squeezed(cell.text) == squeezed(heading); }))
        throw Refusal(fmt::format("{}: the header has no '{}'", first_->cells[0].origin.describe(), heading));
    }
    for (const Cell* cell : header_.ignored)
      cpu_.skip(Severity::Note, cell->origin, "",
                fmt::format("the column '{}' has no meaning to perf", clip(cell->text)),
                "map it with --column KEY=HEADING");
  }

  bool isName(std::string_view name) const {
    const auto offers = [&](const KernelPmu& pmu) { return listed(pmu.events.value_or(""), name); };
    return formulas_.contains(name) ||
           (options_.events != nullptr && options_.events->eventIndex.contains(name)) ||
           listed(hardwareEvents, name) || listed(softwareEvents, name) || isCacheEvent(name) ||
           std::ranges::any_of(Kernel::builtIn().pmus, offers);
  }

  /// perf's Unit names a PMU, but under that heading most people mean the unit of the value.
  bool namesPmu(const std::string& text) const {
    if (header_.columns.contains("ScaleUnit") || squeezed(header_.heading("Unit").text) != "unit")
      return true;
    if (text.starts_with("cpu_") ||
        (options_.events != nullptr && options_.events->pmuOfUnits.contains(text)))
      return true;
    return squeezed(header_.heading("MetricExpr").text) == "metricexpr" && !isDigit(text[0]) &&
           unitLabelled(text).kind == Unit::Kind::Unknown;
  }

  tl::expected<std::string, Ambiguity> inPerfsForm(std::string_view typed) const {
    return perfFormula(typed, [this](std::string_view word) { return isName(word); });
  }

  /// How many times a formula has the factor 100, with the rows that it names.
  int hundredsOf(std::string_view formula, size_t depth = 0) {
    const auto [known, isNew] = hundreds_.try_emplace(formula, 0);
    if (!isNew || depth == deepestReference) return known->second;
    const Syntax syntax = parse(inPerfsForm(formula).value_or(""), Dialect::RunTime, newestPerf());
    if (syntax.error) return 0;
    return known->second = hundredsIn(syntax, [&](std::string_view name) {
             const auto inner = formulas_.find(name);
             return inner == formulas_.end() ? 0 : hundredsOf(inner->second, depth + 1);
           });
  }

  std::string scaleUnitFor(const std::string& unit, std::string_view formula) {
    if (isDigit(unit[0]) || unit[0] == '.') return unit;
    return (unitLabelled(unit).kind == Unit::Kind::Percent && hundredsOf(formula) < 1 ? "100" : "1") + unit;
  }

  static std::string groupsIn(std::string list) {
    std::ranges::replace_if(list, [](char c) { return c == ',' || c == '\n'; }, ';');
    std::vector<std::string_view> groups;
    for (const std::string_view group : split(list, ';')) {
      if (!trim(group).empty()) groups.push_back(trim(group));
    }
    return fmt::format("{}", fmt::join(groups, ";"));
  }

  void readRow(const Row& row) {
    const Cell& name = cellOf(row, "MetricName");
    const Cell& formula = cellOf(row, "MetricExpr");
    if (name.text == header_.heading("MetricName").text && formula.text == header_.heading("MetricExpr").text)
      return;
    if (name.text.empty() || formula.text.empty()) {
      const bool isTitle =
          row.cells.size() == 1 && formula.text.empty() && (name.text.empty() || contains(name.text, " "));
      return cpu_.skip(isTitle ? Severity::Note : Severity::Warning, row.cells[0].origin, name.text,
                       name.text.empty() ? "the row has no name" : "the row has no formula",
                       isTitle ? "" : "fill it in, or remove the row");
    }
    const Cell& last = row.cells.back();
    if (last.origin.column > first_->cells.back().origin.column)
      return cpu_.skip(Severity::Warning, last.origin, name.text, "the row has a cell under no heading",
                       "give the column a heading, or put a cell that holds the separator in quotes");
    DraftEntry entry{name.origin};
    for (const auto& [key, heading] : header_.columns) {
      const Cell& cell = row.shownAt(heading->origin.column);
      const bool isRequired = key == "MetricName" || key == "MetricExpr";
      if (cell.text.empty() || (!isRequired && listed("- \u2013 \u2014 n/a", lower(cell.text)))) continue;
      if (key == "MetricExpr" || key == "MetricThreshold") {
        const bool lacksSubject = key == "MetricThreshold" && (cell.text[0] == '<' || cell.text[0] == '>');
        const auto text = inPerfsForm(lacksSubject ? name.text + " " + cell.text : cell.text);
        if (!text)
          return cpu_.skip(Severity::Warning, cell.origin, name.text, text.error().cause,
                           std::string(text.error().advice));
        entry.set(key, *text, cell.origin);
      } else if (key == "ScaleUnit" || (key == "Unit" && !namesPmu(cell.text))) {
        entry.set("ScaleUnit", scaleUnitFor(cell.text, formula.text), cell.origin);
      } else {
        entry.set(key, key == "MetricGroup" ? groupsIn(cell.text) : cell.text, cell.origin);
      }
    }
    cpu_.files["metrics.json"].push_back(std::move(entry));
  }

  const ImportOptions& options_;
  std::vector<Row>::const_iterator first_;
  std::vector<Row>::const_iterator end_;
  Header header_;
  CaselessMap<std::string_view> formulas_;
  std::map<std::string_view, int> hundreds_;
  DraftCpu cpu_;
};

}  // namespace

bool hasPlainHeader(const Sheet& sheet, const ImportOptions& options) {
  constexpr size_t mostTitleRows = 1000;
  const auto top = std::span(sheet.rows).first(std::min(sheet.rows.size(), mostTitleRows));
  return std::ranges::any_of(top, [&](const Row& row) { return Header(row, options).isComplete(); });
}

DraftCpu readPlainSheet(const Sheet& sheet, const ImportOptions& options) {
  return PlainReader(sheet, options).read();
}

}  // namespace pmetric

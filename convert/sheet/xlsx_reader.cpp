#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <pugixml.hpp>
#include <utility>

#include "arch/late_library.hpp"
#include "convert/sheet/sheet.hpp"
#include "grammar/finding.hpp"
#include "grammar/text.hpp"

#define ZIP(name) PMETRIC_LATE(PMETRIC_ZIP, name)

namespace pmetric {
namespace {

/// Some writers put a namespace prefix before each name.
bool isNamed(const auto& node, std::string_view name) {
  const std::string_view own = node.name();
  return own.substr(own.find(':') + 1) == name;
}

pugi::xml_node child(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node node) { return isNamed(node, name); });
}

/// The text of a string, which may be in several runs. `_x000D_` is how the format writes a control
/// character.
std::string richText(pugi::xml_node string) {
  std::string text;
  for (const pugi::xml_node part : string) {
    if (isNamed(part, "t") || isNamed(part, "r"))
      text += (isNamed(part, "r") ? child(part, "t") : part).text().get();
  }
  for (size_t at = text.find("_x00"); at != std::string::npos; at = text.find("_x00", at + 1)) {
    const auto code = at + 6 < text.size() && text[at + 6] == '_'
                          ? parseInteger("0x" + text.substr(at + 2, 4))
                          : std::nullopt;
    if (code && *code < 0x80) text.replace(at, 7, 1, static_cast<char>(*code));
  }
  return text;
}

/// The column and the row of a name such as "C5"; 0 for what it lacks.
Origin cellNamed(std::string_view name) {
  Origin cell;
  for (; !name.empty() && isUpper(name[0]); name.remove_prefix(1))
    cell.column = 26 * cell.column + (name[0] - 'A' + 1);
  cell.row = parseInteger(name).value_or(0);
  return cell;
}

class Workbook {
 public:
  Workbook(std::string shownAs, std::string_view bytes) : shownAs_(std::move(shownAs)) {
    zip_source_t* source = ZIP(zip_source_buffer_create)(bytes.data(), bytes.size(), 0, nullptr);
    archive_.reset(ZIP(zip_open_from_source)(source, ZIP_RDONLY, nullptr));
    if (!archive_) ZIP(zip_source_free)(source);
    if (!archive_) refuse("this is no xlsx workbook, or it has a password; save it again as xlsx or CSV");
  }

  std::vector<Sheet> sheets() {
    std::map<std::string, std::string> targets;
    const pugi::xml_document relations = part("xl/_rels/workbook.xml.rels");
    for (const pugi::xml_node relation : relations.document_element()) {
      const std::string path = (std::filesystem::path("/xl") / relation.attribute("Target").value())
                                   .lexically_normal()
                                   .string()
                                   .substr(1);
      const std::string_view type = relation.attribute("Type").value();
      if (type.ends_with("/worksheet")) targets[relation.attribute("Id").value()] = path;
      if (type.ends_with("/sharedStrings")) readStrings(part(path));
      if (type.ends_with("/styles")) readStyles(part(path));
    }
    std::vector<Sheet> sheets;
    const pugi::xml_document workbook = part("xl/workbook.xml");
    for (const pugi::xml_node tab : child(workbook.document_element(), "sheets")) {
      const auto target = targets.find(
          tab.find_attribute([](pugi::xml_attribute one) { return isNamed(one, "id"); }).value());
      if (target != targets.end() && listed("visible", tab.attribute("state").as_string("visible")))
        sheets.push_back(readTab(tab.attribute("name").value(), part(target->second)));
    }
    return sheets;
  }

 private:
  [[noreturn]] void refuse(std::string_view why) const {
    throw Refusal(fmt::format("{}: {}", shownAs_, why));
  }

  /// The sizes that an archive declares may lie, so what comes out is counted.
  void spend(size_t bytes) {
    unpacked_ += bytes;
    if (unpacked_ > maxUnpackedBytes)
      refuse(fmt::format("the workbook unpacks to more than {} MiB", maxUnpackedBytes >> 20U));
  }

  pugi::xml_document part(const std::string& name) {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        ZIP(zip_fopen)(archive_.get(), name.c_str(), ZIP_FL_NOCASE), ZIP(zip_fclose));
    if (!file) refuse(fmt::format("this is no xlsx workbook, as it lacks {}; save it as xlsx or CSV", name));
    std::string text;
    std::vector<char> block(1U << 16U);
    for (zip_int64_t size = 0; (size = ZIP(zip_fread)(file.get(), block.data(), block.size())) != 0;) {
      if (size < 0) refuse(fmt::format("{} is damaged", name));
      spend(size);
      text.append(block.data(), size);
    }
    pugi::xml_document document;
    const pugi::xml_parse_result parsed =
        document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata_single);
    if (!parsed) refuse(fmt::format("{} is damaged: {}", name, parsed.description()));
    return document;
  }

  void readStrings(const pugi::xml_document& strings) {
    for (const pugi::xml_node string : strings.document_element()) strings_.push_back(richText(string));
  }

  void readStyles(const pugi::xml_document& styles) {
    std::map<int, bool> isPercent{{9, true}, {10, true}};
    for (const pugi::xml_node format : child(styles.document_element(), "numFmts"))
      isPercent[format.attribute("numFmtId").as_int()] =
          std::string_view(format.attribute("formatCode").value()).ends_with('%');
    for (const pugi::xml_node style : child(styles.document_element(), "cellXfs"))
      percentStyles_.push_back(isPercent[style.attribute("numFmtId").as_int()]);
  }

  std::string textOf(pugi::xml_node cell) const {
    const std::string_view type = cell.attribute("t").as_string("n");
    const pugi::xml_text value = child(cell, "v").text();
    const std::string formula = child(cell, "f").text().get();
    // A formula over events, typed with '=', is one that the spreadsheet could not work out.
    if (!formula.empty() && (type == "e" || type == "n" || *value.get() == '\0')) return "=" + formula;
    if (type == "inlineStr") return richText(child(cell, "is"));
    if (type == "s" && value.as_ullong() >= strings_.size())
      refuse("a cell refers to a string that the workbook lacks");
    if (type == "s") return strings_[value.as_ullong()];
    if (type != "n" || value.empty()) return value.get();
    // Typing "100%" stores the number 1.
    const size_t style = cell.attribute("s").as_ullong();
    return style < percentStyles_.size() && percentStyles_[style]
               ? fmt::format("{:.15g}%", 100 * value.as_double())
               : fmt::format("{}", value.as_double());
  }

  /// Its source is a line for each row, with a tab after each cell, so that messages can show it.
  Sheet readTab(std::string name, const pugi::xml_document& tab) {
    Sheet sheet{std::move(name)};
    std::string text;
    Origin origin{.row = 0};
    for (const pugi::xml_node line : child(tab.document_element(), "sheetData")) {
      const uint32_t number = std::max(line.attribute("r").as_uint(), origin.row + 1);
      spend(number - origin.row);
      text.append(number - std::max(origin.row, 1U), '\n');
      origin = {.row = number};
      Row row;
      uint32_t written = 1;
      for (const pugi::xml_node cell : line) {
        origin.column = std::max(cellNamed(cell.attribute("r").value()).column, origin.column + 1);
        std::string content = textOf(cell);
        if (content.empty()) continue;
        spend(content.size() + (origin.column - written));
        text.append(origin.column - std::exchange(written, origin.column), '\t');
        origin.where.span = {static_cast<uint32_t>(text.size()),
                             static_cast<uint32_t>(text.size() + content.size())};
        row.add(content, origin);
        std::ranges::replace_if(content, [](char c) { return c == '\t' || c == '\n' || c == '\r'; }, ' ');
        text += content;
      }
      if (!row.cells.empty()) sheet.rows.push_back(std::move(row));
    }
    sheet.source = std::make_shared<SourceFile>(shownAs_, std::move(text), SourceFile::Columns::Cells);
    for (Row& row : sheet.rows) {
      for (Cell& cell : row.cells) cell.origin.where.file = sheet.source.get();
    }
    for (const pugi::xml_node range : child(tab.document_element(), "mergeCells"))
      mergeDown(sheet.rows, range.attribute("ref").value());
    return sheet;
  }

  /// Only the first cell of a range such as "C2:C5" holds its text.
  void mergeDown(std::vector<Row>& rows, std::string_view range) {
    const Origin first = cellNamed(range.substr(0, range.find(':')));
    const Origin last = cellNamed(range.substr(range.find(':') + 1));
    const auto numberOf = [](const Row& row) { return row.cells[0].origin.row; };
    const auto top = std::ranges::lower_bound(rows, first.row, {}, numberOf);
    if (top == rows.end() || numberOf(*top) != first.row) return;
    const Cell& cell = top->at(first.column);
    for (auto row = top + 1; row != rows.end() && numberOf(*row) <= last.row; ++row) {
      spend(sizeof cell + cell.text.size());
      row->merged[first.column] = cell;
    }
  }

  std::string shownAs_;
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_{nullptr, ZIP(zip_discard)};
  size_t unpacked_ = 0;
  std::vector<std::string> strings_;
  std::vector<bool> percentStyles_;
};

}  // namespace

std::vector<Sheet> readXlsx(const std::string& shownAs, std::string_view bytes) {
  return Workbook(shownAs, bytes).sheets();
}

}  // namespace pmetric

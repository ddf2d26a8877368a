#include <fmt/format.h>
#include <zip.h>

#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "arch/late_library.hpp"
#include "convert/sheet/sheet.hpp"
#include "grammar/finding.hpp"

#define ZIP(name) PMETRIC_LATE(PMETRIC_ZIP, name)

namespace pmetric {
namespace {

constexpr const char* schemas = "http://schemas.openxmlformats.org";

std::string withoutControls(std::string_view text) {
  std::string safe;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const bool escaped = (byte < ' ' && byte != '\n' && byte != '\t') || text.substr(at).starts_with("_x");
    safe += escaped ? fmt::format("_x{:04X}_", byte) : std::string(1, text[at]);
  }
  return safe;
}

/// Every cell is an inline string, which no spreadsheet works out.
std::string worksheet(const TextTable& table) {
  pugi::xml_document document;
  pugi::xml_node sheet = document.append_child("worksheet");
  sheet.append_attribute("xmlns") = fmt::format("{}/spreadsheetml/2006/main", schemas).c_str();
  pugi::xml_node widths = sheet.append_child("cols").append_child("col");
  for (const auto& [name, value] : {std::pair("min", 1), {"max", 32}, {"width", 40}, {"customWidth", 1}})
    widths.append_attribute(name) = value;
  pugi::xml_node data = sheet.append_child("sheetData");
  for (uint32_t row = 0; row < table.size(); ++row) {
    pugi::xml_node line = data.append_child("row");
    line.append_attribute("r") = row + 1;
    for (uint32_t column = 0; column < table[row].size(); ++column) {
      if (table[row][column].empty()) continue;
      pugi::xml_node cell = line.append_child("c");
      cell.append_attribute("r") = Origin{{}, row + 1, column + 1}.cellName().c_str();
      cell.append_attribute("t") = "inlineStr";
      cell.append_child("is").append_child("t").text() = withoutControls(table[row][column]).c_str();
    }
  }
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return text.str();
}

std::string relationship(std::string_view type, std::string_view target) {
  return fmt::format(R"(<Relationships xmlns="{0}/package/2006/relationships"><Relationship Id="rId1" )"
                     R"(Type="{0}/officeDocument/2006/relationships/{1}" Target="{2}"/></Relationships>)",
                     schemas, type, target);
}

}  // namespace

std::string writeXlsx(const TextTable& table) {
  const std::map<std::string, std::string> parts{
      {"[Content_Types].xml",
       fmt::format(
           R"(<Types xmlns="{0}/package/2006/content-types">)"
           R"(<Default Extension="rels" ContentType="{1}-package.relationships+xml"/>)"
           R"(<Override PartName="/xl/workbook.xml" ContentType="{1}-{2}.sheet.main+xml"/>)"
           R"(<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{1}-{2}.worksheet+xml"/></Types>)",
           schemas, "application/vnd.openxmlformats", "officedocument.spreadsheetml")},
      {"_rels/.rels", relationship("officeDocument", "xl/workbook.xml")},
      {"xl/_rels/workbook.xml.rels", relationship("worksheet", "worksheets/sheet1.xml")},
      {"xl/workbook.xml",
       fmt::format(
           R"(<workbook xmlns="{0}/spreadsheetml/2006/main" xmlns:r="{0}/officeDocument/2006/relationships">)"
           R"(<sheets><sheet name="Metrics" sheetId="1" r:id="rId1"/></sheets></workbook>)",
           schemas)},
      {"xl/worksheets/sheet1.xml", worksheet(table)}};
  const std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> buffer(
      ZIP(zip_source_buffer_create)(nullptr, 0, 0, nullptr), ZIP(zip_source_free));
  ZIP(zip_source_keep)(buffer.get());
  zip_t* archive = ZIP(zip_open_from_source)(buffer.get(), ZIP_TRUNCATE, nullptr);
  for (const auto& [name, text] : parts) {
    const zip_int64_t index = ZIP(zip_file_add)(
        archive, name.c_str(), ZIP(zip_source_buffer)(archive, text.data(), text.size(), 0), 0);
    // 1 January 1980, so that the same metrics give the same bytes.
    ZIP(zip_file_set_dostime)(archive, index, 0, 0x21, 0);
  }
  zip_stat_t packed;
  if (ZIP(zip_close)(archive) != 0 || ZIP(zip_source_stat)(buffer.get(), &packed) != 0 ||
      ZIP(zip_source_open)(buffer.get()) != 0)
    throw Refusal("cannot pack the workbook");
  std::string bytes(packed.size, '\0');
  ZIP(zip_source_read)(buffer.get(), bytes.data(), bytes.size());
  ZIP(zip_source_close)(buffer.get());
  return bytes;
}

}  // namespace pmetric

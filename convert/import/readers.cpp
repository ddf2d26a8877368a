#include "convert/import/readers.hpp"

#include <fmt/format.h>

#include "convert/intel/perfmon.hpp"

namespace pmetric {
namespace {

enum class Format : uint8_t { Perf, Sheet, IntelMetrics, IntelEvents, Perfmon, Arm };

Format formatOf(const FileSystem& files, const Path& path) {
  if (files.isFolder(path)) return intel::isPerfmon(files, path) ? Format::Perfmon : Format::Perf;
  const std::string extension = lower(path.extension().string());
  if (listed(".csv .tsv .txt .xlsx .xlsm .xls .ods", extension))
    return path.filename() == "mapfile.csv" ? Format::Perf : Format::Sheet;
  // perf's own files are arrays, but for metricgroups.json.
  const std::string text =
      extension == ".json" && path.filename() != "metricgroups.json" ? files.read(path).value_or("") : "";
  const size_t first = text.find_first_of("[{");
  if (first == std::string::npos || text[first] != '{') return Format::Perf;
  if (contains(text, "\"product_configuration\"")) return Format::Arm;
  if (!contains(text, "\"Header\"") && !contains(text, "\"Formula\"")) return Format::Perf;
  return contains(text, "\"Metrics\"") ? Format::IntelMetrics : Format::IntelEvents;
}

bool holdsMetrics(const Sheet& sheet, const ImportOptions& options) {
  return intel::TmaSheet::isOne(sheet) || hasPlainHeader(sheet, options);
}

[[noreturn]] void refuseHeader(const std::string& where) {
  throw Refusal(fmt::format("{}: no row has headings for both a name and a formula; name other headings with "
                            "--column name=HEADING --column formula=HEADING",
                            where));
}

Sheet chooseTab(std::vector<Sheet> tabs, const std::string& shownAs, const ImportOptions& options) {
  std::vector<std::string> names;
  names.reserve(tabs.size());
  for (const Sheet& tab : tabs) names.push_back(tab.name);
  if (!options.sheet.empty()) {
    std::erase_if(tabs, [&](const Sheet& tab) { return !equalIgnoringCase(trim(tab.name), options.sheet); });
    if (tabs.empty())
      throw Refusal(
          fmt::format("{} has no tab '{}', only: {}", shownAs, options.sheet, fmt::join(names, ", ")));
  }
  std::erase_if(tabs, [&](const Sheet& tab) { return !holdsMetrics(tab, options); });
  if (tabs.empty()) refuseHeader(shownAs);
  if (tabs.size() > 1 && !intel::TmaSheet::isOne(tabs[0]))
    throw Refusal(fmt::format("{}: the tabs '{}' and '{}' both hold metrics; choose one with --sheet",
                              shownAs, tabs[0].name, tabs[1].name));
  return std::move(tabs[0]);
}

}  // namespace

Sheet readMetricSheet(const FileSystem& files, const Path& path, const ImportOptions& options) {
  const std::string shownAs = displayPath(path, options.workingDirectory);
  std::string bytes = files.require(path);
  if (!listed(".csv .tsv .txt", lower(path.extension().string())))
    return chooseTab(readXlsx(shownAs, bytes), shownAs, options);
  const auto source =
      std::make_shared<SourceFile>(shownAs, toUtf8(shownAs, std::move(bytes), options.encoding));
  // Quotes only make sense with the right separator, so a fault in them counts once every other has failed.
  std::optional<std::pair<size_t, std::string>> likeliest;
  for (const char separator : {',', ';', '\t', '|'}) {
    try {
      if (Sheet sheet = readCsv(source, separator); holdsMetrics(sheet, options)) return sheet;
    } catch (const Refusal& refusal) {
      const size_t uses = std::ranges::count(source->text().substr(0, 2000), separator);
      if (uses > (likeliest ? likeliest->first : 0)) likeliest.emplace(uses, refusal.what());
    }
  }
  if (likeliest) throw Refusal(likeliest->second);
  refuseHeader(shownAs);
}

bool isVendorInput(const FileSystem& files, const Path& path) {
  return files.kind(path) != FileSystem::Kind::Missing && formatOf(files, path) != Format::Perf;
}

std::vector<DraftCpu> readVendorInput(const FileSystem& files, const Path& path,
                                      const ImportOptions& options) {
  if (files.kind(path) == FileSystem::Kind::Missing)
    throw Refusal(fmt::format("{} does not exist", path.string()));
  std::vector<DraftCpu> cpus;
  switch (formatOf(files, path)) {
    case Format::Perfmon: return intel::readPerfmon(files, path, options);
    case Format::IntelMetrics: return intel::readOneFile(files, path, true, options);
    case Format::IntelEvents: return intel::readOneFile(files, path, false, options);
    case Format::Arm: cpus.push_back(readArm(files, path, options)); break;
    case Format::Sheet: {
      Sheet sheet = readMetricSheet(files, path, options);
      if (intel::TmaSheet::isOne(sheet)) return intel::readOneSheet(std::move(sheet), path, options);
      cpus.push_back(readPlainSheet(sheet, options));
      break;
    }
    case Format::Perf:
      for (const FileSystem::Item& item :
           files.isFolder(path) ? files.list(path) : std::vector<FileSystem::Item>()) {
        if (formatOf(files, path / item.name) == Format::Arm)
          cpus.push_back(readArm(files, path / item.name, options));
      }
  }
  if (cpus.empty())
    throw Refusal(fmt::format("{} is no sheet, no JSON of Intel's or Arm's, and no checkout of intel/perfmon",
                              path.string()));
  return cpus;
}

}  // namespace pmetric

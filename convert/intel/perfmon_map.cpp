#include "convert/intel/perfmon_map.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pmetric::intel {
namespace {

enum Column : uint8_t { Id = 1, Version, File, Type, Role = 7 };

std::string unitOf(const std::string& role) {
  return role.empty() ? "" : role == "Core" ? "cpu_core" : role == "Atom" ? "cpu_atom" : "cpu_lowpower";
}

/// Ids that differ only in their last part share one pattern.
std::vector<std::string> folded(const std::vector<std::string>& ids) {
  std::map<std::string, std::set<std::string>> ends;
  for (const std::string& id : ids)
    ends[id.substr(0, id.rfind('-') + 1)].insert(id.substr(id.rfind('-') + 1));
  std::vector<std::string> patterns;
  patterns.reserve(ends.size());
  for (const auto& [start, own] : ends)
    patterns.push_back(start + (own.size() == 1 ? *own.begin() : fmt::format("({})", fmt::join(own, "|"))));
  return patterns;
}

/// The model that a CPU id has to itself, if it is split off from the one whose files it shares.
std::string splitModel(const std::string& id) {
  for (const Toml& row : data()["model"].items()) {
    if (row["splits_from"] && row["cpuid"].text() == id) return row["name"].text();
  }
  return "";
}

}  // namespace

std::vector<MappedModel> readPerfmonMap(const FileSystem& files, const Path& root,
                                        const ImportOptions& options) {
  const Path path = root / "mapfile.csv";
  const Sheet map = readCsv(
      std::make_shared<SourceFile>(displayPath(path, options.workingDirectory), files.require(path)), ',');
  std::map<std::string, std::vector<const Row*>> rowsOfId;
  for (const Row& row : map.rows) {
    if (row.at(Id).text.starts_with("GenuineIntel-")) rowsOfId[row.at(Id).text].push_back(&row);
  }
  std::map<std::string, MappedModel> byFolder;
  for (const auto& [id, rows] : rowsOfId) {
    const auto core = std::ranges::find_if(
        rows, [](const Row* row) { return listed("core hybridcore", row->at(Type).text); });
    const Path file = Path((core != rows.end() ? *core : rows[0])->at(File).text).relative_path();
    if (file.empty()) continue;
    MappedModel mapped{
        Model(splitModel(id).empty() ? file.begin()->string() : splitModel(id), *options.perf)};
    DraftCpu& cpu = mapped.model.cpu;
    const std::string stem = file.stem().string();
    if (splitModel(id).empty()) cpu.folder = fileNameFor(stem.substr(0, stem.find('_')));
    cpu.version = lower((core != rows.end() ? *core : rows[0])->at(Version).text);
    std::erase_if(cpu.version, [](char c) { return !isLetter(c) && !isDigit(c) && c != '.'; });
    cpu.cpuids.clear();
    cpu.sources.push_back(map.source);
    mapped.model.hybrid = core != rows.end() && (*core)->at(Type).text == "hybridcore";
    for (const Row* row : rows) {
      const Path own = (root / Path(row->at(File).text).relative_path()).lexically_normal();
      if (!isWithin(own, root))
        throw Refusal(fmt::format("{}: the file lies outside the checkout", row->at(File).origin.describe()));
      mapped.files.push_back({own, row->at(Type).text, mapped.model.hybrid ? unitOf(row->at(Role).text) : "",
                              row->at(File).origin});
    }
    const std::string folder = cpu.folder;
    byFolder.emplace(folder, std::move(mapped)).first->second.model.cpu.cpuids.push_back(id);
  }
  std::vector<MappedModel> models;
  for (auto& [folder, mapped] : byFolder) {
    mapped.model.cpu.cpuids = folded(mapped.model.cpu.cpuids);
    models.push_back(std::move(mapped));
  }
  return models;
}

}  // namespace pmetric::intel

#include "cli/git/change.hpp"

#include <algorithm>

#include "arch/mapfile.hpp"
#include "grammar/text.hpp"

namespace pmetric {

bool Change::affects(const ArchitectureFolder& architecture, const CpuFolder& cpu) const {
  if (touchesJsonIn(cpu.path) || touchesJsonIn(cpu.path / "sys")) return true;
  if (std::ranges::any_of(cpu.named, [&](const Path& file) { return touches(file); })) return true;
  return !architecture.name.empty() &&
         (touchesJsonIn(architecture.path) || touchesRowOf(architecture.path / "mapfile.csv", cpu.relative));
}

bool Change::touchesJsonIn(const Path& folder) const {
  const auto [known, added] = touchedFolders_.try_emplace(folder);
  if (!added) return known->second;
  const auto namesIn = [&](const FileSystem& files) {
    std::vector<std::string> names;
    for (const FileSystem::Item& item :
         files.isFolder(folder) ? files.list(folder) : std::vector<FileSystem::Item>()) {
      if (item.name.ends_with(".json")) names.push_back(item.name);
    }
    return names;
  };
  const std::vector<std::string> names = namesIn(after_);
  return known->second =
             names != namesIn(before_) || std::ranges::any_of(names, [&](const std::string& name) {
               // git does not say that a link has changed when its target has.
               return modified_.contains(folder / name) || std::filesystem::is_symlink(folder / name);
             });
}

bool Change::touchesRowOf(const Path& mapfile, std::string_view folder) const {
  if (before_.kind(mapfile) != after_.kind(mapfile)) return true;
  if (!modified_.contains(mapfile)) return false;
  const auto [folders, added] = remapped_.try_emplace(mapfile);
  const auto rowsOf = [&](const FileSystem& files) {
    const Mapfile parsed(mapfile.string(), files.read(mapfile).value_or(""), "", newestPerf());
    std::set<std::pair<std::string, std::string>> rows;
    for (const MapRow& row : parsed.rows) {
      if (!row.skipped) rows.emplace(row.folder, row.cells[0].of(parsed.source.text()));
    }
    return rows;
  };
  if (added) {
    std::vector<std::pair<std::string, std::string>> apart;
    std::ranges::set_symmetric_difference(rowsOf(before_), rowsOf(after_), std::back_inserter(apart));
    for (const auto& row : apart) folders->second.push_back(row.first);
  }
  return std::ranges::any_of(folders->second,
                             [&](const std::string& named) { return sameTable(named, folder); });
}

}  // namespace pmetric

#include "convert/import/imported.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/parallel.hpp"

namespace pmetric {
namespace {

/// The nearest constraint that a release has; one that none has is left for the linter to report.
std::string_view constraintFor(std::string_view wanted, const PerfVersion& perf) {
  if (listed(perf.constraints, wanted) || !listed(newestPerf().constraints, wanted)) return wanted;
  return listed(perf.constraints, "NO_GROUP_EVENTS_NMI") ? "NO_GROUP_EVENTS_NMI" : "NO_NMI_WATCHDOG";
}

void addMember(std::string& text, std::string_view indent, std::string_view key, std::string_view value) {
  text.append(text.back() == '{' ? "\n" : ",\n")
      .append(indent)
      .append("\"")
      .append(escapeJson(key))
      .append("\": \"");
  text.append(escapeJson(value)).append("\"");
}

/// Laid out as the kernel's generated files are.
std::string jsonOf(const std::vector<DraftEntry>& entries, const PerfVersion& perf) {
  std::string text = "[";
  for (const DraftEntry& entry : entries) {
    text += text.size() == 1 ? "\n    {" : ",\n    {";
    for (const auto& [key, value] : entry.values) {
      if (value.empty() || infoOf(keyNamed(key)).since > perf.release) continue;
      addMember(text, "        ", key, key == "MetricConstraint" ? constraintFor(value, perf) : value);
    }
    text += "\n    }";
  }
  return text + "\n]\n";
}

std::string jsonOf(const std::map<std::string, std::string>& descriptions) {
  std::string text = "{";
  for (auto [group, description] : descriptions) {
    // perf's build puts these into a C string as they are.
    std::ranges::replace_if(description, [](char c) { return c == '\n' || c == '\r' || c == '\\'; }, ' ');
    std::ranges::replace(description, '"', '\'');
    addMember(text, "    ", group, description);
  }
  return text + "\n}\n";
}

}  // namespace

std::vector<Path> ImportedFiles::add(std::vector<DraftCpu> cpus, const Path& root, bool loose,
                                     const ImportOptions& options) {
  std::vector<Path> paths;
  std::vector<std::pair<std::string*, const std::vector<DraftEntry>*>> pending;
  // perf takes the first row that matches, and on Arm a row also matches all later revisions.
  std::ranges::stable_sort(cpus, std::greater(), [](const DraftCpu& cpu) {
    return cpu.architecture == "arm64" ? cpu.cpuids : std::vector<std::string>();
  });
  for (DraftCpu& moved : cpus) {
    const DraftCpu& cpu = cpus_.emplace_back(std::move(moved));
    const bool inTree = !loose && !cpu.architecture.empty();
    const Path folder = inTree             ? root / cpu.architecture / cpu.folder
                        : cpus.size() == 1 ? root
                                           : root / Path(cpu.folder).filename();
    if (memory.isFolder(folder)) throw Refusal(fmt::format("two inputs are both for the CPU {}", cpu.folder));
    if (paths.empty() || !inTree) paths.push_back(inTree ? root : folder);
    for (const auto& [name, entries] : cpu.files) {
      drafts_[folder / name] = &entries;
      pending.emplace_back(&memory.contents[folder / name], &entries);
    }
    if (cpu.files.empty()) memory.contents[folder / "metrics.json"] = "[\n]\n";
    if (!cpu.groupDescriptions.empty() && options.perf->readsGroupDescriptions)
      memory.contents[folder / "metricgroups.json"] = jsonOf(cpu.groupDescriptions);
    if (!inTree) continue;
    std::string& mapfile = memory.contents[root / cpu.architecture / "mapfile.csv"];
    if (mapfile.empty()) mapfile = "Family-model,Version,Filename,EventType\n";
    for (const std::string& id : cpu.cpuids)
      mapfile += fmt::format("{},{},{},core\n", id, cpu.version, cpu.folder);
    if (options.standards == nullptr || cpu.architecture != options.standards->family) continue;
    for (const JsonFile* file : options.standards->standardFiles)
      memory.contents[root / cpu.architecture / file->path.filename()] = file->source.text();
  }
  parallelFor(pending.size(), options.jobs,
              [&](size_t at) { *pending[at].first = jsonOf(*pending[at].second, *options.perf); });
  return paths;
}

const FileSystem& ImportedFiles::holderOf(const Path& path) const {
  return isWithin(path, home) ? memory : others_;
}

FileSystem::Kind ImportedFiles::kind(const Path& path) const {
  return holderOf(path).kind(path);
}

std::vector<FileSystem::Item> ImportedFiles::list(const Path& folder) const {
  return holderOf(folder).list(folder);
}

tl::expected<std::string, std::string> ImportedFiles::read(const Path& file) const {
  return holderOf(file).read(file);
}

void ImportedFiles::relocate(const Tree& tree, std::vector<Finding>& findings) const {
  std::map<const SourceFile*, const JsonFile*> files;
  for (const auto& file : tree.files) {
    if (drafts_.contains(file->path) && !file->entries.empty()) files[&file->source] = file.get();
  }
  const auto originOf = [&](const Location& where) -> Origin {
    if (!files.contains(where.file)) return {where};
    const JsonFile& file = *files.at(where.file);
    const auto next = std::ranges::upper_bound(file.entries, where.span.begin, {},
                                               [](const Entry& entry) { return entry.where.span.begin; });
    const size_t index = std::max<ptrdiff_t>(next - file.entries.begin() - 1, 0);
    const DraftEntry& draft = drafts_.at(file.path)->at(index);
    Origin origin = draft.origin;
    for (const Field& field : file.entries[index].fields) {
      if (where.span.begin < field.keySpan.begin || where.span.begin > field.valueSpan.end ||
          !draft.origins.contains(field.keyText()))
        continue;
      origin = draft.origins.at(field.keyText());
      // Where the vendor wrote the same text just once, the caret goes under it.
      const std::string_view cell = origin.where.span.of(origin.where.file->text());
      const std::string_view part = where.span.of(file.source.text());
      if (const size_t at = cell.find(part); at != std::string_view::npos && at == cell.rfind(part))
        origin.where.span = {static_cast<uint32_t>(origin.where.span.begin + at),
                             static_cast<uint32_t>(origin.where.span.begin + at + part.size())};
    }
    return origin.where.file != nullptr ? origin : Origin{where};
  };
  for (Finding& finding : findings) {
    if (files.contains(finding.where.file)) finding.fix.reset();
    const Origin origin = originOf(finding.where);
    finding.where = origin.where;
    if (origin.row > 0)
      finding.evidence += fmt::format("{}cell {}", finding.evidence.empty() ? "" : "; ", origin.cellName());
    if (finding.related) finding.related = originOf(*finding.related).where;
  }
}

std::vector<Finding> ImportedFiles::skipped() const {
  std::vector<Finding> all;
  for (const DraftCpu& cpu : cpus_) all.insert(all.end(), cpu.skipped.begin(), cpu.skipped.end());
  return all;
}

}  // namespace pmetric

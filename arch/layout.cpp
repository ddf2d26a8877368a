#include "arch/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "arch/cpuid.hpp"
#include "grammar/finding.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

using Kind = FileSystem::Kind;

/// perf reads no deeper below an architecture. The bound also ends any loop of symbolic links.
constexpr int deepestFolder = 4;

constexpr std::string_view kernelToArch = "tools/perf/pmu-events/arch";

bool isJson(const FileSystem::Item& item) {
  return item.kind == Kind::File && item.name.ends_with(".json");
}

bool isSubfolder(const FileSystem::Item& item) {
  return item.kind == Kind::Folder && !item.name.starts_with('.');
}

bool hasMapfile(const FileSystem& files, const Path& folder) {
  return files.isFile(folder / "mapfile.csv");
}

/// `common` and `test` have no mapfile, and another architecture may have lost its own.
bool isArchitecture(const FileSystem& files, const Path& folder) {
  if (hasMapfile(files, folder)) return true;
  const std::string name = folder.filename().string();
  if (!listed(knownArchitectures, name) && name != "common" && name != "test") return false;
  const Path parent = folder.parent_path();
  return (parent.filename() == "arch" && parent.parent_path().filename() == "pmu-events") ||
         std::ranges::any_of(split(knownArchitectures, ' '),
                             [&](std::string_view other) { return hasMapfile(files, parent / other); });
}

std::optional<Path> architectureAround(const FileSystem& files, Path folder) {
  for (int level = 0; level <= deepestFolder; ++level, folder = folder.parent_path()) {
    if (isArchitecture(files, folder)) return folder;
  }
  return std::nullopt;
}

/// The `arch` folder that a kernel tree, or any folder on the way down to it, holds.
std::optional<Path> treeBelow(const FileSystem& files, const Path& folder) {
  for (const std::string_view below :
       {kernelToArch, kernelToArch.substr(6), kernelToArch.substr(11), kernelToArch.substr(22), {}}) {
    Path root = below.empty() ? folder : folder / below;
    if (files.isFolder(root) && std::ranges::any_of(files.list(root), [&](const FileSystem::Item& item) {
          return isSubfolder(item) && isArchitecture(files, root / item.name);
        })) {
      return root;
    }
  }
  return std::nullopt;
}

std::vector<Path> jsonIn(const Path& folder, const std::vector<FileSystem::Item>& items) {
  std::vector<Path> found;
  for (const FileSystem::Item& item : items) {
    if (isJson(item)) found.push_back(folder / item.name);
  }
  return found;
}

void collectCpus(const FileSystem& files, const Path& folder, const std::string& relative, int depth,
                 std::vector<CpuFolder>& cpus) {
  const auto items = files.list(folder);
  CpuFolder cpu{folder, relative, jsonIn(folder, items)};
  for (const FileSystem::Item& item : items) {
    if (!isSubfolder(item) || depth >= deepestFolder) continue;
    const Path below = folder / item.name;
    if (item.name == "sys") {
      std::ranges::move(jsonIn(below, files.list(below)), std::back_inserter(cpu.files));
    } else {
      collectCpus(files, below, relative + "/" + item.name, depth + 1, cpus);
    }
  }
  if (!cpu.files.empty()) cpus.push_back(std::move(cpu));
}

class Finder {
 public:
  Finder(const FileSystem& files, bool withSiblings) : files_(files), withSiblings_(withSiblings) {}

  void add(const Path& path) {
    const Kind kind = files_.kind(path);
    if (kind == Kind::Missing) throw Refusal(fmt::format("{}: no such file or folder", path.string()));
    Path folder = kind == Kind::File ? path.parent_path() : path;
    if (folder.filename() == "sys") folder = folder.parent_path();
    if (kind == Kind::Folder && !hasMapfile(files_, path)) {
      if (const auto root = treeBelow(files_, path)) return addTree(*root);
    }
    if (const auto architecture = architectureAround(files_, folder)) return choose(*architecture, folder);
    addLoose(folder, kind == Kind::File ? std::optional(path) : std::nullopt);
  }

  Layout finish() {
    std::ranges::sort(layout_.architectures, {}, &ArchitectureFolder::path);
    return std::move(layout_);
  }

 private:
  void skip(std::string reason) {
    if (std::ranges::find(layout_.skipped, reason) == layout_.skipped.end())
      layout_.skipped.push_back(std::move(reason));
  }

  void addTree(const Path& root) {
    for (const FileSystem::Item& item : files_.list(root)) {
      if (!isSubfolder(item)) continue;
      const Path folder = root / item.name;
      if (isArchitecture(files_, folder)) {
        choose(folder, folder);
        continue;
      }
      std::vector<CpuFolder> strays;
      collectCpus(files_, folder, item.name, deepestFolder - 2, strays);
      if (!strays.empty()) skip(fmt::format("the folder '{}', which has no mapfile.csv", item.name));
    }
  }

  ArchitectureFolder& architectureAt(const Path& path, bool loose) {
    for (ArchitectureFolder& known : layout_.architectures) {
      if (known.path == path && known.name.empty() == loose) return known;
    }
    ArchitectureFolder& added = layout_.architectures.emplace_back(ArchitectureFolder{.path = path});
    if (loose) return added;
    added.name = path.filename().string();
    if (hasMapfile(files_, path)) added.mapfile = path / "mapfile.csv";
    added.standardFiles = jsonIn(path, files_.list(path));
    return added;
  }

  void choose(const Path& architecturePath, const Path& folder) {
    if (architecturePath.filename() == "test" && !hasMapfile(files_, architecturePath)) {
      return skip("the folder 'test', which holds perf's own test fixtures");
    }
    ArchitectureFolder& architecture = architectureAt(architecturePath, false);
    architecture.chosen = architecture.chosen || folder == architecturePath;
    for (const FileSystem::Item& item : files_.list(architecturePath)) {
      const Path below = architecturePath / item.name;
      if (isSubfolder(item) && (withSiblings_ || architecture.chosen || isWithin(folder, below)) &&
          listed_.insert(below).second) {
        collectCpus(files_, below, item.name, 1, architecture.cpus);
      }
    }
    std::ranges::sort(architecture.cpus, {}, &CpuFolder::relative);
    for (CpuFolder& cpu : architecture.cpus) cpu.chosen = cpu.chosen || isWithin(cpu.path, folder);
  }

  void addLoose(const Path& folder, const std::optional<Path>& file) {
    std::vector<CpuFolder> found;
    collectCpus(files_, folder, folder.filename().string(), file ? deepestFolder - 1 : 1, found);
    if (file) {
      std::erase_if(found, [&](const CpuFolder& cpu) { return cpu.path != folder; });
      if (found.empty()) found.push_back({folder, folder.filename().string()});
    }
    std::ranges::sort(found, {}, &CpuFolder::relative);
    std::vector<CpuFolder>& cpus = architectureAt(folder, true).cpus;
    for (CpuFolder& cpu : found) {
      auto known = std::ranges::find(cpus, cpu.path, &CpuFolder::path);
      const bool whole = !file || (known != cpus.end() && known->named.empty());
      if (known == cpus.end()) known = cpus.insert(cpus.end(), std::move(cpu));
      known->chosen = true;
      if (whole) {
        known->named.clear();
        continue;
      }
      // Named files come first, so that a name which a neighbour repeats is the neighbour's fault.
      std::erase(known->files, *file);
      std::erase(known->named, *file);
      known->files.insert(known->files.begin() + std::ssize(known->named), *file);
      known->named.push_back(*file);
    }
  }

  const FileSystem& files_;
  bool withSiblings_;
  std::set<Path> listed_;
  Layout layout_;
};

}  // namespace

Layout findLayout(const FileSystem& files, const std::vector<Path>& paths, bool withSiblings) {
  Finder finder(files, withSiblings);
  for (const Path& path : paths) finder.add(path);
  return finder.finish();
}

Path treeAround(const FileSystem& files, const Path& workingDirectory) {
  if (const auto architecture = architectureAround(files, workingDirectory)) {
    return listed(knownArchitectures, architecture->filename().string()) ? architecture->parent_path()
                                                                         : *architecture;
  }
  for (Path folder = workingDirectory; folder.has_relative_path(); folder = folder.parent_path()) {
    if (files.isFolder(folder / kernelToArch)) return folder / kernelToArch;
  }
  return workingDirectory;
}

std::optional<Path> kernelArchFolder(const FileSystem& files, const Path& path) {
  for (Path folder = path; folder.has_relative_path(); folder = folder.parent_path()) {
    Path arch = folder / kernelToArch;
    if ((isWithin(path, arch) || isWithin(arch, path)) && files.isFolder(arch)) return arch;
  }
  return std::nullopt;
}

std::optional<std::pair<int, int>> kernelVersionAround(const FileSystem& files, const Path& path) {
  for (Path folder = path; folder.has_relative_path(); folder = folder.parent_path()) {
    if (!files.isFolder(folder / kernelToArch)) continue;
    const std::string makefile = files.read(folder / "Makefile").value_or("");
    const auto setting = [&](std::string_view name) -> std::optional<uint64_t> {
      for (const std::string_view line : split(std::string_view(makefile).substr(0, 1000), '\n')) {
        if (line.starts_with(name)) return parseInteger(trim(line.substr(line.find('=') + 1)));
      }
      return std::nullopt;
    };
    const auto major = setting("VERSION");
    const auto minor = setting("PATCHLEVEL");
    if (major && minor) return std::pair(static_cast<int>(*major), static_cast<int>(*minor));
  }
  return std::nullopt;
}

}  // namespace pmetric

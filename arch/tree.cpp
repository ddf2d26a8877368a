#include "arch/tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "arch/definitions.hpp"
#include "arch/link.hpp"
#include "arch/parallel.hpp"
#include "grammar/finding.hpp"
#include "grammar/nearest.hpp"

namespace pmetric {
namespace {

const PerfVersion& perfFor(const FileSystem& files, const LoadOptions& options) {
  if (options.perf != nullptr) return *options.perf;
  const auto kernel =
      options.paths.empty() ? std::nullopt : kernelVersionAround(files, options.paths.front());
  return kernel ? perfOfKernel(kernel->first, kernel->second) : newestPerf();
}

/// Whether a file outside any tree is meant as perf's at all.
bool looksLikePmuEvents(const JsonFile& file) {
  return std::ranges::any_of(split("EventName MetricName MetricExpr ArchStdEvent", ' '),
                             [&](std::string_view key) { return contains(file.source.text(), key); });
}

class Loader {
 public:
  Loader(const FileSystem& files, const LoadOptions& options)
      : files_(files), options_(options), perf_(perfFor(files, options)), formulas_(perf_) {
    tree_.perf = &perf_;
  }

  Tree load() {
    Layout layout = findLayout(files_, options_.paths, static_cast<bool>(options_.alsoLoad));
    tree_.skipped = layout.skipped;
    if (options_.events) findEventList(layout);
    for (const ArchitectureFolder& folder : layout.architectures) addArchitecture(folder);
    if (!options_.cpus.empty()) narrowToNames(layout);
    if (!options_.cpuid.empty()) narrowToId(layout);
    for (size_t at = 0; at < layout.architectures.size(); ++at)
      planCpus(layout.architectures[at], tree_.architectures[at]);
    readFiles();
    for (size_t at = 0; at < layout.architectures.size(); ++at)
      addStandardFiles(layout.architectures[at], tree_.architectures[at]);
    for (const auto& [architecture, folder, name] : planned_) addCpu(*architecture, *folder, name);
    parallelFor(tree_.cpus.size(), options_.jobs, [&](size_t at) { resolve(tree_.cpus[at]); });
    return std::move(tree_);
  }

 private:
  struct Planned {
    const Architecture* architecture;
    const CpuFolder* folder;
    std::string name;
  };

  void findEventList(const Layout& layout) {
    if (std::ranges::any_of(layout.architectures,
                            [](const ArchitectureFolder& folder) { return !folder.name.empty(); })) {
      throw Refusal("--events is for files outside a tree; in a tree, a CPU's own folder is its event list");
    }
    const Path& path = options_.events.value();
    for (ArchitectureFolder& architecture : findLayout(files_, {path}, false).architectures) {
      for (const CpuFolder& cpu : architecture.cpus) {
        if (!cpu.chosen) continue;
        if (!eventList_.empty())
          throw Refusal(fmt::format("--events {} holds several CPUs; name one CPU's folder", path.string()));
        eventList_ = files_.isFile(path) ? std::vector{path} : cpu.files;
        eventFolder_ = cpu.relative;
        eventArchitecture_ = architecture;
      }
    }
    if (eventList_.empty()) throw Refusal(fmt::format("--events {} holds no JSON file", path.string()));
  }

  /// CPUs outside a tree borrow the architecture of their event list.
  const ArchitectureFolder& sourceOf(const ArchitectureFolder& folder) const {
    return options_.events ? eventArchitecture_ : folder;
  }

  void addArchitecture(const ArchitectureFolder& folder) {
    Architecture& architecture = tree_.architectures.emplace_back();
    const ArchitectureFolder& source = sourceOf(folder);
    architecture.name = folder.name;
    architecture.path = folder.path;
    architecture.chosen = folder.chosen && options_.cpus.empty() && options_.cpuid.empty();
    if (listed(knownArchitectures, source.name)) architecture.family = source.name;
    for (const CpuFolder& cpu : folder.cpus) architecture.folders.push_back(cpu.relative);
    if (!source.mapfile) return;
    architecture.mapfile =
        std::make_unique<Mapfile>(displayPath(*source.mapfile, options_.workingDirectory),
                                  files_.require(*source.mapfile), architecture.family, perf_);
    architecture.family = architecture.mapfile->architecture;
  }

  void narrowToNames(Layout& layout) const {
    std::vector<std::string> candidates;
    for (ArchitectureFolder& architecture : layout.architectures) {
      for (CpuFolder& cpu : architecture.cpus) {
        const std::string name = cpuName(architecture, cpu);
        if (cpu.chosen) candidates.push_back(name);
        cpu.chosen = cpu.chosen && std::ranges::any_of(options_.cpus, [&](const std::string& given) {
                       return namesCpu(given, name);
                     });
      }
    }
    for (const std::string& given : options_.cpus) {
      if (std::ranges::any_of(candidates, [&](const std::string& name) { return namesCpu(given, name); }))
        continue;
      Nearest nearest(given);
      for (const std::string& name : candidates)
        nearest.offer(contains(given, "/") ? name : name.substr(name.rfind('/') + 1));
      throw Refusal(fmt::format("there is no CPU '{}' here; {}", given,
                                nearest.advice("name its folder, such as x86/skylake")));
    }
  }

  void narrowToId(Layout& layout) const {
    // With --cpu as well, the id only says which model of that folder is meant.
    if (!options_.cpus.empty()) return;
    bool found = false;
    for (size_t at = 0; at < layout.architectures.size(); ++at) {
      const Mapfile* mapfile = tree_.architectures[at].mapfile.get();
      const MapRow* row = mapfile != nullptr ? mapfile->rowFor(options_.cpuid) : nullptr;
      for (CpuFolder& cpu : layout.architectures[at].cpus) {
        cpu.chosen = cpu.chosen && row != nullptr && sameTable(row->folder, cpu.relative);
        found = found || cpu.chosen;
      }
    }
    if (!found) throw Refusal(fmt::format("no mapfile row here matches the CPU id '{}'", options_.cpuid));
  }

  void planCpus(ArchitectureFolder& folder, const Architecture& architecture) {
    for (CpuFolder& cpu : folder.cpus)
      cpu.chosen = cpu.chosen && (!options_.wanted || options_.wanted(folder, cpu));
    const bool anyChosen = std::ranges::any_of(folder.cpus, &CpuFolder::chosen);
    for (CpuFolder& cpu : folder.cpus) {
      if (!cpu.chosen && !(anyChosen && options_.alsoLoad && options_.alsoLoad(folder, cpu))) continue;
      if (options_.events && !cpu.named.empty()) cpu.files = cpu.named;
      planned_.push_back({&architecture, &cpu, cpuName(folder, cpu)});
      for (const Path& file : cpu.files) loaded_.try_emplace(file.string());
    }
    if (!anyChosen && !architecture.chosen) return;
    for (const Path& file : sourceOf(folder).standardFiles) loaded_.try_emplace(file.string());
    for (const Path& file : eventList_) loaded_.try_emplace(file.string());
  }

  void readFiles() {
    // Formulas are parsed one at a time, so their files go first and the other threads read on meanwhile.
    std::vector<decltype(loaded_)::value_type*> slots;
    for (auto& slot : loaded_) slots.push_back(&slot);
    const auto rest = std::ranges::stable_partition(
        slots, [](const auto* slot) { return slot->first.ends_with("metrics.json"); });
    const auto withFormulas = static_cast<size_t>(rest.begin() - slots.begin());
    tree_.files.resize(slots.size());
    const auto read = [&](size_t at) {
      auto& [path, file] = *slots[at];
      tree_.files[at] =
          std::make_unique<JsonFile>(path, displayPath(path, options_.workingDirectory), files_.read(path));
      file = tree_.files[at].get();
    };
    parallelFor(2 + slots.size() - withFormulas, options_.jobs, [&](size_t task) {
      if (task > 1) return read(withFormulas + task - 2);
      if (task == 1) return static_cast<void>(Kernel::builtIn());
      for (size_t at = 0; at < withFormulas; ++at) {
        read(at);
        for (const Field& field : tree_.files[at]->fields) {
          if (field.key == Key::MetricExpr || field.key == Key::MetricThreshold) formulas_.syntaxOf(field);
        }
      }
    });
  }

  void addStandardFiles(const ArchitectureFolder& folder, Architecture& architecture) const {
    const auto add = [&](const Path& path, bool own) {
      const auto found = loaded_.find(path.string());
      if (found == loaded_.end()) return;
      if (own) architecture.standardFiles.push_back(found->second);
      addStandards(architecture, *found->second, perf_);
    };
    for (const Path& path : eventList_) add(path, false);
    for (const Path& path : sourceOf(folder).standardFiles) add(path, !options_.events);
  }

  void addCpu(const Architecture& architecture, const CpuFolder& folder, const std::string& name) {
    const bool loose = architecture.name.empty();
    Cpu cpu{.name = name,
            .folder = options_.events ? eventFolder_ : folder.relative,
            .path = folder.path,
            .architecture = &architecture,
            .perf = tree_.perf,
            .chosen = folder.chosen};
    for (const Path& path : folder.files) {
      const JsonFile* file = loaded_.at(path.string());
      const bool named = std::ranges::find(folder.named, path) != folder.named.end();
      const bool ours = !loose || named || looksLikePmuEvents(*file) || file->describesGroups() ||
                        path.filename() == "counter.json" || (file->error && folder.named.empty());
      if (ours) (named || folder.named.empty() ? cpu.files : cpu.context).push_back(file);
      if (!ours && folder.named.empty())
        tree_.skipped.push_back(fmt::format("{}, which has no event or metric", file->source.path()));
    }
    for (const Path& path : eventList_) {
      if (std::ranges::find(folder.files, path) == folder.files.end())
        cpu.context.push_back(loaded_.at(path.string()));
    }
    cpu.contextHasMetrics = !options_.events;
    if (!cpu.files.empty()) tree_.cpus.push_back(std::move(cpu));
  }

  void resolve(Cpu& cpu) {
    const Architecture& architecture = *cpu.architecture;
    if (architecture.mapfile) {
      for (const MapRow& row : architecture.mapfile->rows) {
        if (!row.skipped && sameTable(row.folder, cpu.folder))
          std::ranges::move(row.pattern.samples(), std::back_inserter(cpu.cpuids));
      }
    }
    cpu.drivers = Drivers(options_.kernel != nullptr ? *options_.kernel : Kernel::builtIn(),
                          architecture.family, cpu.cpuids, perf_);
    collectDefinitions(cpu, formulas_);
    cpu.hasEventList = (!architecture.name.empty() && !options_.eventsMayBeElsewhere) || options_.events ||
                       !cpu.events.empty();
    linkMetrics(cpu);
  }

  const FileSystem& files_;
  const LoadOptions& options_;
  const PerfVersion& perf_;
  Tree tree_;
  FormulaCache formulas_;
  std::vector<Planned> planned_;
  std::map<std::string, const JsonFile*> loaded_;
  std::vector<Path> eventList_;
  std::string eventFolder_;
  ArchitectureFolder eventArchitecture_;
};

}  // namespace

Tree loadTree(const FileSystem& files, const LoadOptions& options) {
  return Loader(files, options).load();
}

bool namesCpu(std::string_view given, std::string_view name) {
  while (given.ends_with('/')) given.remove_suffix(1);
  if (given.ends_with("/sys")) given.remove_suffix(4);
  return name == given || (name.ends_with(given) && name[name.size() - given.size() - 1] == '/');
}

std::string cpuName(const ArchitectureFolder& architecture, const CpuFolder& cpu) {
  return architecture.name.empty() ? cpu.relative : architecture.name + "/" + cpu.relative;
}

}  // namespace pmetric

#include "cli/loading.hpp"

#include <fmt/format.h>
#include <sched.h>

#include "arch/selection.hpp"
#include "cli/vendor_input.hpp"

namespace pmetric {
namespace {

/// A container may allow far fewer cores than the machine has.
unsigned usableCores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace

LoadOptions loadOptions(const Options& options, const Console& console) {
  LoadOptions load{
      .workingDirectory = console.workingDirectory, .cpus = options.cpus, .cpuid = options.cpuid};
  load.jobs = options.jobs > 0 ? options.jobs : usableCores();
  for (const std::string& path : options.paths) load.paths.push_back(console.resolve(path));
  if (load.paths.empty()) load.paths.push_back(treeAround(DiskFiles(), console.workingDirectory));
  if (!options.perf.empty()) load.perf = &perfNamed(options.perf);
  if (!options.events.empty()) load.events = console.resolve(options.events);
  return load;
}

Config configFor(const Options& options, const std::vector<Path>& paths, const Console& console,
                 const FileSystem& files) {
  const DiskFiles disk;
  Path path = options.config.empty() ? Config::find(files, paths) : console.resolve(options.config);
  // A configuration need not be under version control.
  if (path.empty()) path = Config::find(disk, paths);
  return Config::load(files.isFile(path) ? files : disk, path, console.workingDirectory);
}

Loaded& loadWithConfig(const Options& options, Console& console) {
  Loaded& loaded = console.keep(Loaded{.options = loadOptions(options, console)});
  loaded.config = configFor(options, loaded.options.paths, console);
  if (loaded.config.kernel) loaded.options.kernel = &*loaded.config.kernel;
  loaded.tree = loadAnyFormat(DiskFiles(), loaded.options, options);
  Selection(options.metrics).requireMatches({&loaded.tree});
  return loaded;
}

Cpu& Loaded::onlyCpu() {
  std::vector<Cpu*> candidates;
  for (Cpu& cpu : tree.cpus) {
    if (!cpu.metrics.empty() || tree.cpus.size() == 1) candidates.push_back(&cpu);
  }
  if (candidates.size() == 1) return *candidates[0];
  throw Refusal(candidates.empty() ? "found no CPU with metrics"
                                   : fmt::format("{} CPUs here have metrics; choose one, as with --cpu {}",
                                                 candidates.size(), candidates[0]->name));
}

}  // namespace pmetric

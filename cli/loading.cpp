#include "cli/loading.hpp"

#include <sched.h>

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

}  // namespace pmetric

#include "verify/live/counting/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "verify/live/counting/cpu_id.hpp"

namespace pmetric {
namespace {

/// "0-3,8"
std::vector<int> cpusIn(std::string_view list) {
  std::vector<int> cpus;
  for (const std::string_view range : split(list, ',')) {
    const auto first = parseInteger(range.substr(0, range.find('-')));
    const auto last = parseInteger(range.substr(range.find('-') + 1));
    for (uint64_t cpu = first.value_or(1); first && last && cpu <= std::min<uint64_t>(*last, 65535); ++cpu)
      cpus.push_back(static_cast<int>(cpu));
  }
  return cpus;
}

}  // namespace

std::string Machine::read(const Path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return std::string(trim(text.view()));
}

Machine::Machine(Path sysfs, const std::string& cpuid)
    : sysfs_(std::move(sysfs)), cpus_(sysfs_ / "devices/system/cpu") {
  id = cpuid.empty() ? read(cpus_ / "cpu0/regs/identification/midr_el1") : cpuid;
  if (id.empty()) id = cpuIdFrom("/proc");
  online = cpusIn(read(cpus_ / "online"));
  if (online.empty()) online = cpusIn(read("/sys/devices/system/cpu/online"));
  watchdog = read("/proc/sys/kernel/nmi_watchdog") == "1";
  std::error_code missing;
  for (const auto& item : std::filesystem::directory_iterator(sysfs_ / "bus/event_source/devices", missing)) {
    const Path& path = item.path();
    const std::string own = read(path / "cpus");
    const std::string mask = read(path / "cpumask");
    const std::string name = path.filename();
    pmus.push_back({name, path, static_cast<uint32_t>(parseInteger(read(path / "type")).value_or(0)),
                    listed("cpu cpum_cf", name) || !own.empty(), cpusIn(own.empty() ? mask : own),
                    own.empty() && !mask.empty()});
  }
  std::ranges::sort(pmus, {}, &SystemPmu::name);
}

size_t Machine::distinct(const char* topologyFile) const {
  std::set<std::string> values;
  for (const int cpu : online) values.insert(read(cpus_ / fmt::format("cpu{}/topology", cpu) / topologyFile));
  return values.contains("") ? 0 : values.size();
}

MachineFacts Machine::facts(bool systemWide) const {
  const auto core = std::ranges::find(pmus, true, &SystemPmu::isCore);
  const size_t cores = distinct("thread_siblings_list");
  const size_t packages = distinct("core_siblings_list");
  const std::string smt = read(cpus_ / "smt/active");
  MachineFacts facts{.cpuid = id};
  facts.values = {
      {"#num_cpus", static_cast<double>(cpusIn(read(cpus_ / "present")).size())},
      {"#num_cpus_online", static_cast<double>(online.size())},
      {"#num_cores", static_cast<double>(cores)},
      {"#num_packages", static_cast<double>(packages)},
      {"#num_dies", static_cast<double>(std::max(distinct("die_cpus_list"), packages))},
      {"#system_tsc_freq", tscFrequency("/proc")},
      {"#slots", static_cast<double>(
                     core == pmus.end() ? 0 : parseInteger(read(core->path / "caps/slots")).value_or(0))}};
  std::erase_if(facts.values, [](const auto& entry) { return entry.second == 0; });
  facts.values.insert({{"#smt_on", (smt.empty() ? cores > 0 && cores < online.size() : smt == "1") ? 1 : 0},
                       {"#core_wide", systemWide ? 1 : 0},
                       {"#target_cpu", systemWide ? 1 : 0},
                       {"#has_pmem", DiskFiles().isFile(sysfs_ / "firmware/acpi/tables/NFIT") ? 1 : 0}});
  return facts;
}

std::string Machine::packageOf(int cpu) const {
  const Path topology = cpus_ / fmt::format("cpu{}/topology", cpu);
  return read(topology / "physical_package_id") + " " + read(topology / "die_id");
}

unsigned Machine::parameters(std::string_view event) const {
  const auto number = [&](const char* name) {
    return parseInteger(read(sysfs_ / "devices/hv_24x7/interface" / name)).value_or(1);
  };
  return contains(event, "?") ? number("sockets") * number("chipspersocket") *
                                    (contains(event, "core=?") ? number("coresperchip") : 1)
                              : 1;
}

}  // namespace pmetric

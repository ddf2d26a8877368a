#include "verify/live/counting/cpu_id.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "grammar/text.hpp"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace pmetric {
namespace {

/// The first value of each key in lines of "key: value". Later processors only repeat the keys of the first.
std::map<std::string, std::string> valuesIn(const Path& path) {
  std::map<std::string, std::string> values;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line) && !(line.empty() && values.contains("processor"));)
    values.emplace(trim(line.substr(0, line.find(':'))), trim(line.substr(line.find(':') + 1)));
  return values;
}

/// "IBM,3931,703,A01,3.7,002f": the machine, and then the version and the rights of its counters, if it has
/// any.
std::string idOfS390(const Path& proc) {
  auto machine = valuesIn(proc / "sysinfo");
  if (!machine.contains("Manufacturer")) return "";
  std::vector<std::string_view> parts{machine["Manufacturer"], machine["Type"]};
  std::ranges::copy(split(machine["Model"], ' '), std::back_inserter(parts));
  const std::string counters = valuesIn(proc / "service_levels")["CPU-MF"];
  for (const std::string_view word : split(counters, ' ')) {
    if (word.starts_with("version=") || word.starts_with("authorization="))
      parts.push_back(word.substr(word.find('=') + 1));
  }
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, ","));
}

}  // namespace

std::string cpuIdFrom(const Path& proc) {
  auto info = valuesIn(proc / "cpuinfo");
  const auto number = [&](const char* key) { return parseInteger(info[key]).value_or(0); };
  if (info.contains("cpu family"))
    return fmt::format("{}-{}-{:X}-{:X}", info["vendor_id"], number("cpu family"), number("model"),
                       number("stepping"));
  if (const size_t at = info["revision"].find("pvr "); at != std::string::npos)
    return "0x" + info["revision"].substr(at + 4, 4) +
           info["revision"].substr(std::min(at + 9, info["revision"].size()), 4);
  return info.contains("marchid")
             ? fmt::format("{}-{}-{}", info["mvendorid"], info["marchid"], info["mimpid"])
             : idOfS390(proc);
}

double tscFrequency(const Path& proc) {
#if defined(__x86_64__)
  unsigned below = 0;
  unsigned above = 0;
  unsigned crystal = 0;
  unsigned unused = 0;
  if (__get_cpuid(0x15, &below, &above, &crystal, &unused) != 0 && below > 0 && crystal > 0)
    return static_cast<double>(crystal) * above / below;
#endif
  const std::string name = valuesIn(proc / "cpuinfo")["model name"];
  return contains(name, "@ ") ? 1e9 * std::strtod(name.c_str() + name.find("@ ") + 2, nullptr) : 0;
}

}  // namespace pmetric

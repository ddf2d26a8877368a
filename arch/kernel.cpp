#include "arch/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/pmu_name.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

constexpr std::string_view kernelData =
#include "kernel.inc"
    ;

/// Words from a string or an array of strings, with single spaces between them.
std::string wordsOf(const Toml& value) {
  std::string words = lower(fmt::format("{}", fmt::join(value.texts(), " ")));
  std::ranges::replace(words, '\n', ' ');
  return words;
}

}  // namespace

CpuFilter CpuFilter::from(const Toml& row) {
  return {row["arch"].text(), row["cpuids"].texts()};
}

bool CpuFilter::admitsArchitecture(std::string_view name) const {
  return architecture.empty() || name.empty() || architecture == name;
}

bool CpuFilter::admitsId(std::string_view cpuid) const {
  return cpuids.empty() ||
         std::ranges::any_of(cpuids, [&](const std::string& glob) { return matchesGlob(glob, cpuid); });
}

bool KernelPmu::named(std::string_view written) const {
  return std::ranges::any_of(names, [&](const std::string& name) { return namesPmu(written, name); });
}

const Kernel& Kernel::builtIn() {
  static const Kernel kernel = [] {
    Kernel known;
    known.extend(Toml::parse("kernel.toml", std::string(kernelData))["pmu"]);
    return known;
  }();
  return kernel;
}

void Kernel::extend(const Toml& rows) {
  for (const Toml& row : rows.items()) {
    row.allowOnly("name arch cpuids core events terms unknowable generic counters until source");
    KernelPmu pmu{.names = row["name"].texts(),
                  .filter = CpuFilter::from(row),
                  .core = row["core"].boolean(),
                  .unknowable = row["unknowable"].text(),
                  .counters = static_cast<int>(row["counters"].integer()),
                  .until = static_cast<int>(row["until"].integer()),
                  .source = row["source"].text()};
    if (pmu.names.empty()) row.refuse("this [[pmu]] needs 'name'");
    if (row["events"]) pmu.events = wordsOf(row["events"]);
    if (row["terms"]) pmu.terms.emplace();
    for (const Toml& term : row["terms"].members())
      (*pmu.terms)[term.key()] = static_cast<int>(term.integer());
    for (const Toml& alias : row["generic"].members()) pmu.generic[alias.key()] = alias.integer();
    pmus.push_back(std::move(pmu));
  }
}

}  // namespace pmetric

#include "verify/live/counting/encoder.hpp"

#include <fmt/format.h>
#include <linux/perf_event.h>

#include <algorithm>

#include "arch/counter_limits.hpp"
#include "arch/encoding.hpp"
#include "arch/generic_events.hpp"
#include "arch/pmu_name.hpp"

namespace pmetric {
namespace {

using Origin = Counter::Origin;

/// Names in the order of the kernel's numbers; those of one number are joined by '|'.
constexpr std::string_view cacheOrder =
    "L1-dcache|l1-d|l1d|L1-data L1-icache|l1-i|l1i|L1-instruction LLC|L2 dTLB|d-tlb|Data-TLB "
    "iTLB|i-tlb|Instruction-TLB branch|bpu|btb|bpc node";

std::optional<uint64_t> numberIn(std::string_view order, const auto& matches) {
  const std::vector<std::string_view> entries = split(order, ' ');
  const auto found = std::ranges::find_if(
      entries, [&](std::string_view entry) { return std::ranges::any_of(split(entry, '|'), matches); });
  return found == entries.end() ? std::nullopt : std::optional<uint64_t>(found - entries.begin());
}

Opening genericOpening(const std::string& name, const SystemPmu& pmu) {
  // On a hybrid, the upper half says which kind of core is meant.
  const uint64_t core = isHybridCore(pmu.name) ? uint64_t{pmu.type} << 32U : 0;
  if (const auto number = numberIn(hardwareEvents, [&](std::string_view own) { return own == name; }))
    return {&pmu, PERF_TYPE_HARDWARE, {*number | core}};
  const uint64_t cache =
      numberIn(cacheOrder, [&](std::string_view own) { return name.starts_with(own); }).value_or(0);
  const uint64_t operation = contains(name, "store") || contains(name, "write")            ? 1
                             : contains(name, "prefetch") || contains(name, "speculative") ? 2
                                                                                           : 0;
  return {
      &pmu, PERF_TYPE_HW_CACHE, {cache | operation << 8U | (contains(name, "miss") ? 1U << 16U : 0) | core}};
}

/// ORs a value into the bits that the PMU's format file gives a term, such as "config:0-7,32-35".
std::string setTerm(Opening& opening, const std::string& term, uint64_t value) {
  const std::string format = listed("config config1 config2", term)
                                 ? term + ":0-63"
                                 : Machine::read(opening.pmu->path / "format" / term);
  const size_t word = format.starts_with("config1") ? 1 : format.starts_with("config2") ? 2 : 0;
  if (format.empty() || format.starts_with("config3"))
    return fmt::format("the PMU {} has no term '{}'", opening.pmu->name, term);
  const uint64_t given = value;
  for (const std::string_view range : split(std::string_view(format).substr(format.find(':') + 1), ',')) {
    const uint64_t last = std::min<uint64_t>(parseInteger(range.substr(range.find('-') + 1)).value_or(0), 63);
    for (uint64_t bit = parseInteger(range.substr(0, range.find('-'))).value_or(64); bit <= last;
         ++bit, value >>= 1U)
      opening.config[word] |= (value & 1U) << bit;
  }
  return value == 0 ? ""
                    : fmt::format("{:#x} is too wide for the term '{}' of the PMU {}", given, term,
                                  opening.pmu->name);
}

tl::expected<Opening, std::string> openingOn(const SystemPmu& pmu, const Cpu& cpu, const Counter& counter,
                                             unsigned parameter) {
  Opening opening{&pmu, pmu.type};
  std::vector<Term> terms;
  const Event* event = counter.event;
  while (event != nullptr && counter.onSeveralCores && event->pmu != pmu.name)
    event = event->nextOfName == noIndex ? nullptr : &cpu.events[event->nextOfName];
  const auto encoding = event != nullptr ? encodingOf(*event, *cpu.perf) : std::nullopt;
  const auto alias = [&](const std::string& name) {
    return contains(name, "/") ? "" : Machine::read(pmu.path / "events" / name);
  };
  const std::string known = counter.eventName.empty()          ? ""
                            : alias(counter.eventName).empty() ? alias(lower(counter.eventName))
                                                               : alias(counter.eventName);
  if (encoding) {
    for (const auto& [term, value] : encoding->terms()) terms.push_back({term, std::to_string(value)});
    opening.perPackage = event->text(keyNamed("PerPkg")) == "1";
  } else if (counter.origin == Origin::Hardware && counter.terms.empty()) {
    return genericOpening(counter.eventName, pmu);
  } else if (!counter.eventName.empty()) {
    if (known.empty())
      return tl::unexpected(fmt::format("the PMU {} has no event '{}'", pmu.name, counter.eventName));
    terms = parseTerms(known);
    opening.perPackage = !alias(counter.eventName + ".per-pkg").empty();
  }
  // The kernel's '?' asks for a value from the user, and a formula's stands for the parameter.
  std::erase_if(terms, [](const Term& term) { return term.value == "?"; });
  terms.insert(terms.end(), counter.terms.begin(), counter.terms.end());
  for (const Term& term : terms) {
    if (listed("name metric-id period freq percore cpu", term.name)) continue;
    std::string fault = setTerm(opening, term.name,
                                !term.value          ? 1
                                : *term.value == "?" ? parameter
                                                     : parseInteger(*term.value).value_or(0));
    if (!fault.empty()) return tl::unexpected(std::move(fault));
  }
  return opening;
}

bool serves(const SystemPmu& pmu, const Counter& counter) {
  if (isHybridCore(counter.pmu)) return pmu.name == counter.pmu;
  if (counter.pmu == defaultCore) return pmu.isCore;
  const std::string_view name = withoutUncorePrefix(pmu.name);
  if (!counter.instance.empty() && isDigit(counter.instance.back())) return name == counter.instance;
  // "imc" must not take in "imc_free_running_0".
  return namesPmu(pmu.name, counter.pmu) &&
         contains(name, "free_running") == contains(counter.pmu, "free_running") &&
         name.size() >= std::min(withoutUncorePrefix(counter.pmu).size(), counter.pmu.find_first_of(",*"));
}

}  // namespace

tl::expected<std::vector<Opening>, std::string> encode(const Cpu& cpu, const Counter& counter,
                                                       const Machine& machine, unsigned parameter) {
  if (counter.origin == Origin::Software)
    return std::vector<Opening>{
        {nullptr, PERF_TYPE_SOFTWARE, {numberIn(softwareEvents, [&](std::string_view own) {
                                         return own == counter.eventName;
                                       }).value_or(0)}}};
  std::vector<Opening> openings;
  std::string fault =
      fmt::format("the machine has no {}",
                  counter.pmu == defaultCore
                      ? "core PMU"
                      : fmt::format("PMU '{}'", counter.instance.empty() ? counter.pmu : counter.instance));
  for (const SystemPmu& pmu : machine.pmus) {
    // With no event list, a bare name is looked for on every PMU, as perf does.
    const bool isUnplaced = counter.origin == Origin::Unknown && counter.pmu == defaultCore;
    if (!isUnplaced && !serves(pmu, counter)) continue;
    auto opening = openingOn(pmu, cpu, counter, parameter);
    if (opening) openings.push_back(*opening);
    if (!opening)
      fault = isUnplaced ? fmt::format("no PMU of the machine has the event '{}'", counter.eventName)
                         : opening.error();
  }
  if (openings.empty()) return tl::unexpected(fault);
  return openings;
}

}  // namespace pmetric

#include "verify/live/judging/row_index.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/event_resolver.hpp"
#include "arch/generic_events.hpp"
#include "arch/pmu_name.hpp"
#include "verify/live/plan.hpp"

namespace pmetric {
namespace {

/// perf prints a count times its event's scale, but gives formulas the count itself, and times in seconds.
double factorFor(const CountRow& row, const Counter& counter) {
  if (counter.origin == Counter::Origin::Tool) return 1e-9;
  if (row.unit.empty()) return 1;
  const std::string_view scale = counter.event != nullptr ? counter.event->text(Key::ScaleUnit) : "";
  if (!scale.empty() && ScaleUnit::parse(scale).factor > 0) return 1 / ScaleUnit::parse(scale).factor;
  // The scales that Linux's drivers give their own events.
  return row.unit == "msec" ? 1e6 : row.unit == "MiB" ? 0x1p14 : row.unit == "Joules" ? 0x1p32 : 1;
}

}  // namespace

RowIndex::Name RowIndex::nameOf(std::string text, const Cpu& cpu) {
  Name name;
  if (const size_t open = text.find(" ["); open != std::string::npos) {
    name.pmu = text.substr(open + 2, text.size() - open - 3);
    text.resize(open);
  }
  std::ranges::replace(text, '/', '@');
  // On a command line, unlike in a formula, a name with a dash may have modifiers.
  const size_t end = contains(text, "@") ? text.rfind('@') + 1 : std::min(text.find(':'), text.size());
  std::ranges::copy_if(text.substr(end), std::back_inserter(name.modifiers),
                       [](char c) { return contains("ukhGHIR", {&c, 1}); });
  std::ranges::sort(name.modifiers);
  name.modifiers.erase(std::ranges::unique(name.modifiers).begin(), name.modifiers.end());
  name.bare = text.substr(0, end);
  name.what = lower(name.bare);
  const auto spec = parseEventSpec(name.bare);
  if (!spec) return name;
  const bool headIsEvent = spec->terms.empty() || cpu.eventIndex.contains(spec->head);
  std::set<std::string> parts;
  if (headIsEvent) parts.insert(lower(spec->head));
  if (!headIsEvent) name.pmu = spec->head;
  for (const Term& term : spec->terms) {
    const auto number = term.value ? parseInteger(*term.value) : 1;
    parts.insert(
        number == 1 ? lower(term.name)
                    : lower(fmt::format("{}={}", term.name, number ? std::to_string(*number) : *term.value)));
  }
  name.what = fmt::format("{}", fmt::join(parts, ","));
  return name;
}

RowIndex::RowIndex(const Cpu& cpu, const Block& block) : cpu_(cpu) {
  std::map<std::string, std::tuple<Name, Counter, std::string>> known;
  std::set<std::string_view> scopes;
  for (uint32_t at = 0; at < block.rows.size(); ++at) {
    const CountRow& row = block.rows[at];
    if (!known.contains(row.event) && !row.event.empty()) {
      const Name name = nameOf(row.event, cpu);
      const Counter counter = resolveEvent(cpu, name.bare, name.pmu);
      known[row.event] = {name, counter, counter.fault ? "" : identityOf(cpu, counter, name.bare)};
    }
    const auto& [name, counter, identity] = known[row.event];
    names_.push_back(name);
    factors_.push_back(factorFor(row, counter));
    if (row.event.empty()) continue;
    if (scopes.insert(row.scope).second) scopes_.push_back(row.scope);
    const bool isTime = listed(toolEvents, name.what);
    if (isTime && row.state != CountRow::State::Counted) continue;
    countsKernel_ =
        countsKernel_ || (!isTime && row.state == CountRow::State::Counted && !contains(name.modifiers, "u"));
    byName_.emplace(std::pair(isTime ? "" : row.scope, name.what), at);
    if (!identity.empty()) byIdentity_.emplace(std::pair(row.scope, identity), at);
  }
}

bool RowIndex::fits(const Name& row, const Name& wanted, const Counter& counter) const {
  if (row.pmu.empty() || counter.origin == Counter::Origin::Software ||
      counter.origin == Counter::Origin::Tool)
    return true;
  if (isHybridCore(counter.pmu)) return row.pmu == counter.pmu;
  if (counter.pmu == defaultCore)
    return std::ranges::any_of(cpu_.drivers.rowsFor(row.pmu), &KernelPmu::core) || wanted.pmu.empty();
  if (!counter.instance.empty()) return withoutUncorePrefix(row.pmu).starts_with(counter.instance);
  return wanted.pmu.empty() || namesPmu(row.pmu, wanted.pmu) || namesPmu(row.pmu, counter.pmu);
}

std::vector<uint32_t> RowIndex::copiesOf(NodeId leaf, const std::string& scope, unsigned parameter) const {
  const std::string spelling = withParameter(cpu_.graph.symbols[cpu_.graph[leaf].symbol].name, parameter);
  const Name wanted = nameOf(spelling, cpu_);
  Counter counter = cpu_.counterAt(leaf);
  counter.modifiers.clear();
  const std::pair byName(listed(toolEvents, wanted.what) ? "" : scope, wanted.what);
  const std::pair byIdentity(scope, identityOf(cpu_, counter, wanted.bare));
  std::vector<uint32_t> rows;
  // perf adds 'H' to an event where the PMU cannot count guests, and 'u' to all where it may not count the
  // kernel.
  const bool mayAddHost = wanted.modifiers.find_first_of("GH") == std::string::npos;
  const bool mayAddUser = !countsKernel_ && wanted.modifiers.find_first_of("ukh") == std::string::npos;
  for (const std::string_view added : {"", "H", "u", "Hu"}) {
    if ((contains(added, "H") && !mayAddHost) || (contains(added, "u") && !mayAddUser)) continue;
    std::string modifiers = wanted.modifiers + std::string(added);
    std::ranges::sort(modifiers);
    for (const auto& [first, last] : {byName_.equal_range(byName), byIdentity_.equal_range(byIdentity)}) {
      for (auto at = first; at != last; ++at) {
        if (names_[at->second].modifiers == modifiers && fits(names_[at->second], wanted, counter))
          rows.push_back(at->second);
      }
      if (!rows.empty()) return rows;
    }
  }
  return rows;
}

}  // namespace pmetric

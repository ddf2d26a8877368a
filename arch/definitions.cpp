#include "arch/definitions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/pmu_name.hpp"
#include "grammar/finding.hpp"

namespace pmetric {
namespace {

/// The definitions of a name are compared with one another.
constexpr uint32_t mostOfOneName = 200;

/// Kept for each definition, and up to date for the first of its name.
struct Namesakes {
  uint32_t last = 0;
  uint32_t count = 1;
};

template <typename Item>
void addNamed(Item item, std::vector<Item>& items, CaselessMap<uint32_t>& index,
              std::vector<Namesakes>& all) {
  const auto id = static_cast<uint32_t>(items.size());
  const auto [first, added] = index.try_emplace(item.name, id);
  all.push_back({id});
  Namesakes& namesakes = all[first->second];
  if (!added) items[std::exchange(namesakes.last, id)].nextOfName = id;
  if (!added && ++namesakes.count > mostOfOneName)
    refuseAt(item.where(), fmt::format("'{}' is defined more than {} times", clip(item.name), mostOfOneName));
  items.push_back(std::move(item));
}

class Collector {
 public:
  Collector(Cpu& cpu, FormulaCache& formulas) : cpu_(cpu), formulas_(formulas) {}

  void add(const JsonFile& file, bool withMetrics) {
    if (file.describesGroups()) return;
    const bool system = file.inSystemFolder();
    for (const Entry& entry : file.entries) add(Definition{.entry = &entry, .system = system}, withMetrics);
  }

 private:
  void add(Definition definition, bool withMetrics) {
    const std::string_view standardName = definition.entry->text(Key::ArchStdEvent);
    if (!standardName.empty()) {
      const auto found = cpu_.architecture->standards.find(standardName);
      if (found != cpu_.architecture->standards.end()) definition.standard = found->second;
    }
    const bool unresolved = !standardName.empty() && definition.standard == nullptr;
    const std::string_view eventName = definition.text(Key::EventName);
    const std::string_view metricName = definition.text(Key::MetricName);
    if (eventName.empty() && metricName.empty() && !unresolved) return keepBrokenName(*definition.entry);

    definition.pmu =
        pmuOf(cpu_.perf->standardGivesUnit ? definition.text(Key::Unit) : definition.entry->text(Key::Unit));
    if (!eventName.empty() || (unresolved && metricName.empty())) {
      definition.name = eventName.empty() ? standardName : eventName;
      addNamed(Event{definition, unresolved}, cpu_.events, cpu_.eventIndex, eventNames_);
    }
    if (metricName.empty() || !withMetrics) return;
    definition.name = metricName;
    Metric metric{definition, formulaOf(definition, Key::MetricExpr)};
    if (cpu_.perf->readsThresholds) metric.threshold = formulaOf(definition, Key::MetricThreshold);
    metric.scale = ScaleUnit::parse(definition.text(Key::ScaleUnit));
    metric.groups = split(definition.text(Key::MetricGroup), ';');
    addNamed(std::move(metric), cpu_.metrics, cpu_.metricIndex, metricNames_);
  }

  /// An entry whose name stands under a misspelt key has its own finding, so its users stay quiet.
  void keepBrokenName(const Entry& entry) {
    for (const Field& field : entry.fields) {
      if (field.key == Key::Unknown) cpu_.brokenNames.push_back(field.text);
    }
  }

  Formula formulaOf(const Definition& definition, Key key) {
    const Field* field = definition.field(key);
    return {field, field != nullptr ? formulas_.syntaxOf(*field) : nullptr};
  }

  std::string_view pmuOf(std::string_view unit) {
    const auto [found, added] = cpu_.pmuOfUnits.try_emplace(unit);
    if (added) {
      found->second = pmuOfUnit(unit, *cpu_.perf);
      cpu_.hybrid = cpu_.hybrid || isHybridCore(found->second);
    }
    return found->second;
  }

  Cpu& cpu_;
  FormulaCache& formulas_;
  std::vector<Namesakes> eventNames_;
  std::vector<Namesakes> metricNames_;
};

}  // namespace

void collectDefinitions(Cpu& cpu, FormulaCache& formulas) {
  size_t entries = 0;
  for (const JsonFile* file : cpu.files) entries += file->entries.size();
  cpu.events.reserve(entries);
  cpu.eventIndex.reserve(entries);
  Collector collector(cpu, formulas);
  for (const JsonFile* file : cpu.files) collector.add(*file, true);
  for (const JsonFile* file : cpu.context) collector.add(*file, cpu.contextHasMetrics);
}

void addStandards(Architecture& architecture, const JsonFile& file, const PerfVersion& perf) {
  for (const Entry& entry : file.entries) {
    if (const std::string_view name = entry.text(Key::EventName); !name.empty())
      architecture.standards[name] = &entry;
    const std::string_view metric = entry.text(Key::MetricName);
    if (!metric.empty() && perf.standardGivesMetrics) architecture.standards[metric] = &entry;
  }
}

}  // namespace pmetric

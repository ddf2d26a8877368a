#include "arch/cpu.hpp"

#include <algorithm>

namespace pmetric {

const Field* Definition::field(Key key) const {
  for (const Entry* source : {entry, standard}) {
    const Field* found = source != nullptr ? source->find(key) : nullptr;
    if (found != nullptr && found->type == JsonType::String && !found->text.empty()) return found;
  }
  return nullptr;
}

std::string_view Definition::text(Key key) const {
  const Field* found = field(key);
  return found != nullptr ? found->text : std::string_view();
}

Location Definition::where(Key key) const {
  const Field* found = field(key);
  return found != nullptr ? found->where() : where();
}

Location Definition::where() const {
  for (const Key key : {Key::MetricName, Key::EventName, Key::ArchStdEvent}) {
    const Field* found = entry->find(key);
    if (found != nullptr && (key == Key::ArchStdEvent || found->text == name)) return found->where();
  }
  return entry->where;
}

double Counter::seconds() const {
  if (origin == Origin::Tool) return 1;
  return origin == Origin::Software && lower(eventName).ends_with("-clock") ? 1e-9 : 0;
}

MetricId Formula::metricAt(NodeId syntaxNode) const {
  const Node& node = (*syntax)[syntax->inner(syntaxNode)];
  return node.op == Op::Name ? bindings[node.symbol].metric : noIndex;
}

bool Metric::inGroup(std::string_view group) const {
  return std::ranges::any_of(groups, [&](std::string_view own) { return equalIgnoringCase(own, group); });
}

MetricId Cpu::findMetric(std::string_view metricName, std::string_view scope) const {
  const auto first = metricIndex.find(metricName);
  for (MetricId id = first == metricIndex.end() ? noIndex : first->second; id != noIndex;
       id = metrics[id].nextOfName) {
    // perf keeps the metrics of sys/ in a table of their own, where references are not looked up.
    if (!metrics[id].system && (metrics[id].pmu == scope || !perf->scopesMetricsByUnit)) return id;
  }
  return noIndex;
}

bool Cpu::isContext(const SourceFile* file) const {
  return std::ranges::any_of(context, [&](const JsonFile* other) { return &other->source == file; });
}

std::optional<std::set<std::string_view>> Cpu::describedGroups() const {
  std::optional<std::set<std::string_view>> groups;
  for (const JsonFile* file : files) {
    if (!file->describesGroups() || file->entries.empty()) continue;
    if (!groups) groups.emplace();
    for (const Field& field : file->entries[0].fields) groups->insert(field.keyText());
  }
  return groups;
}

bool Cpu::mayHide(std::string_view missing) const {
  const auto hides = [&](const JsonFile* file) { return file->mayHide(missing); };
  return std::ranges::any_of(files, hides) || std::ranges::any_of(context, hides) ||
         std::ranges::any_of(brokenNames,
                             [&](std::string_view broken) { return equalIgnoringCase(broken, missing); });
}

}  // namespace pmetric

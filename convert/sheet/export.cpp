#include "convert/sheet/export.hpp"

#include <algorithm>

namespace pmetric {

TextTable metricTable(const Cpu& cpu, const Selection& selection) {
  const std::vector<bool> chosen = selection.withInner(cpu);
  std::vector<const Metric*> metrics;
  for (MetricId id = 0; id < cpu.metrics.size(); ++id) {
    if (chosen[id] && !cpu.isContext(cpu.metrics[id].entry->where.file)) metrics.push_back(&cpu.metrics[id]);
  }
  TextTable table(metrics.size() + 1);
  for (const std::string_view name : split(metricKeys, ' ')) {
    const Key key = keyNamed(name);
    // Beside a ScaleUnit column, Unit can only be read as the PMU.
    if (key != Key::ScaleUnit &&
        std::ranges::all_of(metrics, [&](const Metric* metric) { return metric->text(key).empty(); }))
      continue;
    table[0].emplace_back(name);
    for (size_t row = 0; row < metrics.size(); ++row) table[row + 1].emplace_back(metrics[row]->text(key));
  }
  return table;
}

}  // namespace pmetric

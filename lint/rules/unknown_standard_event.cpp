#include <algorithm>
#include <set>

#include "grammar/nearest.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void checkDefinition(const Cpu& cpu, const Definition& definition, Reporter& report) {
  const Architecture& architecture = *cpu.architecture;
  const Field* field = definition.standard == nullptr ? definition.field(Key::ArchStdEvent) : nullptr;
  if (field == nullptr || std::ranges::any_of(architecture.standardFiles, [&](const JsonFile* file) {
        return file->mayHide(field->text);
      }))
    return;
  std::set<std::string_view> names;
  for (const auto& standard : architecture.standards) names.insert(standard.first);
  Nearest nearest(field->text);
  for (const std::string_view name : names) nearest.offer(name);
  report.add(field->where(), definition,
             fmt::format("the architecture has no standard entry '{}'", clip(field->text)),
             nearest.advice("add it to the architecture's files, or define it here in full"));
}

void check(const Cpu& cpu, Reporter& report) {
  if (cpu.architecture->name.empty() && !cpu.architecture->mapfile) return;
  for (const Event& event : cpu.events) checkDefinition(cpu, event, report);
  for (const Metric& metric : cpu.metrics) checkDefinition(cpu, metric, report);
}

}  // namespace

extern const Rule unknownStandardEvent{
    .info =
        {
            .name = "unknown-standard-event",
            .severity = Severity::Error,
            .summary = "ArchStdEvent names nothing in the architecture's own files.",
            .explanation =
                "The name must be that of an event or, from 6.12, a metric in a JSON file directly "
                "in the architecture's folder. Any other stops the build.",
            .cannotSee = "Folders outside a tree, unless `--events` names the standard files.",
            .bad = R"([{"ArchStdEvent": "CPU_CYCLE"}])",
            .good = R"([{"EventName": "CPU_CYCLES", "EventCode": "0x11"}])",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

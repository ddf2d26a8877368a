#include <map>

#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, Reporter& report) {
  std::map<std::tuple<std::string, std::string_view, bool>, const Event*> firsts;
  for (const Event& event : cpu.events) {
    if (event.nextOfName == noIndex && &cpu.events[cpu.eventIndex.at(event.name)] == &event) continue;
    const auto [first, added] = firsts.try_emplace({lower(event.name), event.pmu, event.system}, &event);
    if (added) continue;
    Finding& finding =
        report.add(event.where(), event, fmt::format("the event '{}' is defined twice", clip(event.name)),
                   "rename or remove one");
    finding.related = first->second->where();
    if (!cpu.perf->buildChecksValues) finding.severity = Severity::Warning;
  }
}

}  // namespace

extern const Rule duplicateEvent{
    .info =
        {
            .name = "duplicate-event",
            .severity = Severity::Error,
            .summary = "Two events of one PMU have the same name.",
            .explanation = "Event names ignore case. Since 6.12 a repeated one stops the build; before that, "
                           "one of the two could not be named.",
            .cannotSee = "Which of the two was meant to have another name.",
            .bad = R"([
  {"EventName": "loads", "EventCode": "0xd0"},
  {"EventName": "LOADS", "EventCode": "0xd1"}
])",
            .good = R"([
  {"EventName": "loads", "EventCode": "0xd0"},
  {"EventName": "stores", "EventCode": "0xd1"}
])",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

#include <set>

#include "arch/pmu_name.hpp"
#include "arch/quantity.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, Reporter& report) {
  using Family = std::tuple<std::string_view, std::string_view, std::string_view>;
  const auto familyOf = [](const Event& event) {
    return Family(event.pmu, event.name.substr(0, event.name.find('.')), event.text(Key::EventCode));
  };
  std::set<Family> masked;
  for (const Event& event : cpu.events) {
    if (event.field(Key::UMask) != nullptr) masked.insert(familyOf(event));
    if (event.field(Key::MSRIndex) == nullptr || event.field(Key::MSRValue) != nullptr) continue;
    report.add(event.where(Key::MSRIndex), event,
               "the event has an MSRIndex but no MSRValue, so perf's build writes 'None' for its value",
               "give the MSRValue, or remove the MSRIndex");
  }
  for (const Event& event : cpu.events) {
    const size_t dot = event.name.find('.');
    if (!isCorePmu(event.pmu) || event.entry->has(Key::UMask) || event.entry->has(Key::Unknown) ||
        dot == std::string_view::npos || event.standard != nullptr || !masked.contains(familyOf(event)))
      continue;
    // A mask of zero is the usual way to ask for all of a family.
    if (hasAnyWord(wordsOf(event.name.substr(dot)), "all any p total") || event.text(Key::Deprecated) == "1")
      continue;
    report.add(event.where(), event,
               fmt::format("'{}' has no UMask, unlike others of its family", clip(event.name)),
               "check it against the vendor's manual");
  }
}

}  // namespace

extern const Rule missingMask{
    .info =
        {
            .name = "missing-mask",
            .severity = Severity::Note,
            .summary = "An event lacks a mask or a register value that the rest of its entry calls for.",
            .explanation =
                "A core event with no UMask, where all others of its family have one, often counts "
                "nothing. An MSRIndex without an MSRValue gives a term that perf cannot parse.",
            .cannotSee = "Whether zero is the right mask, as it sometimes is.",
            .bad = R"([
  {"EventName": "loads.hit", "EventCode": "0xd1", "UMask": "0x1"},
  {"EventName": "loads.miss", "EventCode": "0xd1", "UMask": "0x8"},
  {"EventName": "loads.remote", "EventCode": "0xd1"}
])",
            .good = R"([
  {"EventName": "loads.hit", "EventCode": "0xd1", "UMask": "0x1"},
  {"EventName": "loads.miss", "EventCode": "0xd1", "UMask": "0x8"},
  {"EventName": "loads.remote", "EventCode": "0xd1", "UMask": "0x10"}
])",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

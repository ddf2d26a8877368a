#include <array>

#include "arch/encoding.hpp"
#include "arch/pmu_name.hpp"
#include "lint/rule.hpp"
#include "lint/words.hpp"

namespace pmetric::rules {
namespace {

std::string_view familyOf(const Event& event) {
  return event.name.substr(0, event.name.find('.'));
}

bool isSecondName(const Event& event, const Event& other) {
  const std::string description = lower(event.text(Key::BriefDescription));
  return event.text(Key::Deprecated) == "1" || contains(description, "alias") ||
         contains(description, "deprecated") || contains(description, "same as") ||
         contains(description, lower(other.name));
}

/// Second names come in pairs, and are never a total beside its part or one number beside another.
bool plainlyNoAliases(const Event& first, const Event& second, size_t sharing) {
  const auto memberOf = [](const Event& event) {
    return lower(event.name.substr(familyOf(event).size() + 1));
  };
  const auto isTotal = [&](const Event& event) {
    return listed("all any total all_branches", memberOf(event));
  };
  std::array<std::string, 2> letters{memberOf(first), memberOf(second)};
  for (std::string& name : letters) std::erase_if(name, isDigit);
  return sharing > 2 || isTotal(first) != isTotal(second) || letters[0] == letters[1] ||
         Meanings(wordsOf(memberOf(first))).contradict(Meanings(wordsOf(memberOf(second))));
}

void compare(const Cpu& cpu, const Event& first, const Event& second, size_t sharing, Reporter& report) {
  const auto encoding = encodingOf(first, *cpu.perf);
  if (!encoding || encoding != encodingOf(second, *cpu.perf) || equalIgnoringCase(first.name, second.name) ||
      isSecondName(first, second) || isSecondName(second, first) ||
      first.text(Key::BriefDescription) == second.text(Key::BriefDescription) ||
      first.text(Key::Counter) != second.text(Key::Counter)) {
    return;
  }
  Finding& finding = report.add(second.where(), second,
                                fmt::format("'{}' is described differently from '{}', but both are {}",
                                            clip(second.name), clip(first.name), encoding->text()),
                                "check both against the vendor's manual");
  finding.related = first.where();
  // Uncore events are often told apart by a filter that the user must supply.
  const bool onCore = isCorePmu(first.pmu);
  if (!onCore || !plainlyNoAliases(first, second, sharing)) finding.severity = Severity::Note;
}

void check(const Cpu& cpu, Reporter& report) {
  struct Sharing {
    const Event* first;
    size_t events = 1;
  };
  tsl::robin_map<uint64_t, Sharing> byEncoding(2 * cpu.events.size());
  std::vector<std::pair<uint64_t, const Event*>> repeats;
  for (const Event& event : cpu.events) {
    if (event.unresolved || familyOf(event) == event.name || event.text(Key::Deprecated) == "1") continue;
    const uint64_t key =
        encodingHash(event) ^ CaselessHash()(familyOf(event)) * 3 ^ CaselessHash()(event.pmu) * 5;
    const auto [sharing, added] = byEncoding.try_emplace(key, Sharing{&event});
    if (added) continue;
    ++sharing.value().events;
    repeats.emplace_back(key, &event);
  }
  for (const auto& [key, event] : repeats)
    compare(cpu, *byEncoding.at(key).first, *event, byEncoding.at(key).events, report);
}

}  // namespace

extern const Rule duplicateEncoding{
    .info =
        {
            .name = "duplicate-encoding",
            .severity = Severity::Warning,
            .summary = "Events of one family are described differently, but encoded alike.",
            .explanation = "perf counts the same thing for each of them. Deprecated events and declared "
                           "aliases are left alone. Vendors keep many second names, so it is a warning only "
                           "for core events that are plainly none: three or more alike, a total beside its "
                           "part, or names that contrast.",
            .cannotSee = "A wrong code that no other event has.",
            .bad = R"([
  {"EventName": "stalls.queue", "EventCode": "0x13", "UMask": "0xe",
   "BriefDescription": "Stalls for queue entries"},
  {"EventName": "stalls.all", "EventCode": "0x13", "UMask": "0xe",
   "BriefDescription": "All stalls"}
])",
            .good = R"([
  {"EventName": "stalls.queue", "EventCode": "0x13", "UMask": "0x8",
   "BriefDescription": "Stalls for queue entries"},
  {"EventName": "stalls.all", "EventCode": "0x13", "UMask": "0xe",
   "BriefDescription": "All stalls"}
])",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

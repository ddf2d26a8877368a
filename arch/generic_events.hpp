#pragma once

#include <optional>
#include <string_view>

namespace pmetric {

// The events that perf's event parser knows on any machine (util/parse-events.l), space-separated. Each list
// starts with the usual names, in the order of the kernel's numbers.
constexpr std::string_view hardwareEvents =
    "cycles instructions cache-references cache-misses branches branch-misses bus-cycles "
    "stalled-cycles-frontend stalled-cycles-backend ref-cycles "
    "cpu-cycles branch-instructions idle-cycles-frontend idle-cycles-backend";
constexpr std::string_view softwareEvents =
    "cpu-clock task-clock page-faults context-switches cpu-migrations minor-faults major-faults "
    "alignment-faults emulation-faults dummy bpf-output cgroup-switches faults cs migrations";
/// These are seconds inside a metric.
constexpr std::string_view toolEvents = "duration_time user_time system_time";

/// The usual one of the names of a generic event, such as page-faults for faults. Any other name stays.
std::string_view usualName(std::string_view name);
/// A cache, then up to two parts for the operation and the result: L1-dcache-load-misses.
bool isCacheEvent(std::string_view name);
/// The config of `rNNN`. Between two '@' the digits may have "0x" before them.
std::optional<uint64_t> rawEventCode(std::string_view name, bool amongTerms);

}  // namespace pmetric

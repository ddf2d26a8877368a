#pragma once

#include <optional>
#include <string_view>

namespace pmetric {

// The events that perf's event parser knows on any machine (util/parse-events.l), space-separated.
constexpr std::string_view hardwareEvents =
    "cycles cpu-cycles instructions cache-references cache-misses branches branch-instructions branch-misses "
    "bus-cycles "
    "ref-cycles stalled-cycles-frontend stalled-cycles-backend idle-cycles-frontend idle-cycles-backend";
constexpr std::string_view softwareEvents =
    "cpu-clock task-clock page-faults faults minor-faults major-faults context-switches cs cpu-migrations "
    "migrations "
    "alignment-faults emulation-faults dummy bpf-output cgroup-switches";
/// These are seconds inside a metric.
constexpr std::string_view toolEvents = "duration_time user_time system_time";

/// A cache, then up to two parts for the operation and the result: L1-dcache-load-misses.
bool isCacheEvent(std::string_view name);
/// The config of `rNNN`. Between two '@' the digits may have "0x" before them.
std::optional<uint64_t> rawEventCode(std::string_view name, bool amongTerms);

}  // namespace pmetric

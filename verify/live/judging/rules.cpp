#include "verify/live/judging/rules.hpp"

#include <array>

namespace pmetric {
namespace {

constexpr auto table = std::to_array<RuleInfo>({
    {
        .name = "impossible-value",
        .severity = Severity::Warning,
        .summary = "On real counts, a metric is negative, or a share is above 100%.",
        .explanation = "A breach within what multiplexing or a short run can cause is inconclusive, and a "
                       "note, as is a value that a zero denominator leaves undefined. An estimate that "
                       "weights a count by a cost may exceed 100%.",
        .cannotSee = "A value that is wrong but possible.",
        .bad = "1,000,000 branches\n1,500,000 branch-misses",
        .good = "1,000,000 branches\n15,000 branch-misses",
        .exampleFile = "recording.txt",
    },
    {
        .name = "impossible-sum",
        .severity = Severity::Warning,
        .summary = "On real counts, top-down shares do not add up.",
        .explanation = "Level 1 adds up to 100%, and the children of a level-1 node add up to it.",
        .cannotSee = "Deeper levels, whose nodes are estimates that may overlap.",
        .bad = "1,000 cycles\n200 r1\n300 r2\n300 r3",
        .good = "1,000 cycles\n200 r1\n300 r2\n500 r3",
        .exampleFile = "recording.txt",
    },
    {
        .name = "broken-relation",
        .severity = Severity::Warning,
        .summary = "Real counts break a claim, or a fact that a proof rests on.",
        .explanation =
            "The claims are those of pmetric.toml. A condition of a conditional proof that the counts break "
            "is named in the finding on its metric, or is a note if the metric stays in range.",
        .cannotSee = "Relations whose events were not counted.",
        .bad = "1,000 instructions\n2,000 branches",
        .good = "1,000 instructions\n200 branches",
        .exampleFile = "recording.txt",
    },
    {
        .name = "printed-differs",
        .severity = Severity::Warning,
        .summary = "A recording prints another value than its counts give.",
        .explanation =
            "Every copy of a repeated event is tried first. The files may have another formula than the perf "
            "that made the recording, a literal may be wrong, or a figure may have been edited.",
        .cannotSee = "Differences within the digits that were printed.",
        .bad = "3,000 instructions # 2.50 ipc\n2,000 cycles",
        .good = "3,000 instructions # 1.50 ipc\n2,000 cycles",
        .exampleFile = "recording.txt",
    },
    {
        .name = "missing-on-machine",
        .severity = Severity::Warning,
        .summary = "The machine lacks an event, a term or a PMU that a metric needs.",
        .explanation = "It is not reported where nothing at all can be counted on the core PMU, as in most "
                       "virtual machines; those metrics are not measured.",
        .cannotSee = "An event that the kernel accepts and that counts something else.",
        .bad = "2,000 cycles\n<not supported> instructions",
        .good = "2,000 cycles\n3,000 instructions",
        .exampleFile = "recording.txt",
    },
    {
        .name = "never-ran",
        .severity = Severity::Warning,
        .summary = "A group of events was opened and never got its counters.",
        .explanation =
            "The kernel checks a group as if it had the PMU to itself, so the NMI watchdog can leave one "
            "without room for good. In a run of under half a second it is only not measured.",
        .cannotSee = "Why the group did not fit.",
        .bad = "<not counted> cycles (0.00%)\n<not counted> instructions (0.00%)\n2.001 seconds time elapsed",
        .good = "2,000 cycles\n3,000 instructions\n2.001 seconds time elapsed",
        .exampleFile = "recording.txt",
    },
    {
        .name = "stays-zero",
        .severity = Severity::Warning,
        .summary = "An event counts less than the workload certainly caused.",
        .explanation = "Any run has cycles and instructions. The built-in workloads also have known numbers "
                       "of page faults, branches and misses; verify/live/data/workloads.toml lists the "
                       "events that are held to them.",
        .cannotSee = "Events that the list does not name.",
        .bad = "2,000,000 cycles\n0 instructions",
        .good = "2,000,000 cycles\n3,000,000 instructions",
        .exampleFile = "recording.txt",
    },
    {
        .name = "unreadable-count",
        .severity = Severity::Warning,
        .summary = "A line of a recording looks like a count and cannot be read.",
        .explanation = "A metric that needs it would otherwise go unmeasured in silence, or take another "
                       "copy of the event.",
        .cannotSee = "A line that is damaged into another valid one.",
        .bad = "2,000 cycles\n3,000 instructions\n1,0O0 branches",
        .good = "2,000 cycles\n3,000 instructions\n1,000 branches",
        .exampleFile = "recording.txt",
    },
});

}  // namespace

std::span<const RuleInfo> liveRules() {
  return table;
}

}  // namespace pmetric

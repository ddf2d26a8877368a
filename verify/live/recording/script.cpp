#include "verify/live/recording/script.hpp"

#include <fmt/format.h>

#include "arch/encoding.hpp"
#include "arch/pmu_name.hpp"
#include "verify/live/recording/recording.hpp"

namespace pmetric {
namespace {

constexpr std::string_view opening = R"sh(#!/bin/sh
# Counts a command with this machine's perf:  sh THIS-FILE RECORDING COMMAND...
# Then, anywhere:  pmetric live PATH --recording RECORDING
set -eu
[ $# -ge 2 ] || { echo "usage: sh $0 RECORDING COMMAND..." >&2; exit 2; }
[ ! -f "$1" ] || { echo "$1 exists; remove it, or name another file" >&2; exit 2; }
recording=$1
shift
sys=${SYSFS_PATH:-/sys}
cpus=$sys/devices/system/cpu
core=cpu
for pmu in "$sys"/bus/event_source/devices/arm*_* "$sys"/bus/event_source/devices/cpum_cf; do
  if [ -e "$pmu/cpus" ] || [ -e "$pmu/events/CPU_CYCLES" ]; then core=${pmu##*/}; fi
done
value() { cat "$1" 2>/dev/null || echo "$2"; }
distinct() { cat "$cpus"/cpu[0-9]*/topology/"$1" 2>/dev/null | sort -u | wc -l; }
id=${PERF_CPUID:-$(value "$cpus/cpu0/regs/identification/midr_el1" "$(awk -F': *' '/^vendor_id/ {v = $2} /^cpu family/ {f = $2}
  /^model\t/ {m = $2} /^stepping/ {printf "%s-%d-%X-%X", v, f, m, $2; exit}' /proc/cpuinfo)")}
pmem=0
if [ -e "$sys/firmware/acpi/tables/NFIT" ]; then pmem=1; fi
literals=$(printf '"#smt_on":%d,"#has_pmem":%d,"#num_cpus":%d,"#num_cpus_online":%d,"#num_cores":%d,"#num_packages":%d' \
  "$(value "$cpus/smt/active" 0)" "$pmem" "$(find "$cpus/" -maxdepth 1 -name 'cpu[0-9]*' | wc -l)" \
  "$(grep -c '^processor' /proc/cpuinfo)" "$(distinct thread_siblings_list)" "$(distinct core_siblings_list)")
dies=$(distinct die_cpus_list)
if [ "$dies" -gt 0 ]; then literals="$literals,\"#num_dies\":$dies"; fi
slots=$(value "$sys/bus/event_source/devices/$core/caps/slots" 0)
if [ $((slots)) -gt 0 ]; then literals="$literals,\"#slots\":$((slots))"; fi
)sh";

}  // namespace

std::string recordingScript(const Cpu& cpu, const Plan& plan, bool systemWide) {
  RecordingHeader header;
  Plan spelt = plan;
  for (Plan::Event& event : spelt.events) {
    // The target's perf may not know an event that is new in the files, so it gets the encoding.
    const Counter& counter = event.counter;
    const auto encoding = counter.origin == Counter::Origin::Json && !countsSlots(cpu, counter)
                              ? encodingOf(counter, cpu)
                              : std::nullopt;
    if (!encoding) continue;
    const std::string pmu = counter.pmu == defaultCore ? "\x01"
                            : counter.instance.empty() ? counter.pmu
                                                       : counter.instance;
    header.names.push_back(
        std::exchange(event.spelling, fmt::format("{}/{},name=pmetric_{}/{}", pmu, encoding->text(),
                                                  header.names.size(), counter.modifiers)));
  }
  const std::string events =
      fmt::format("{}", fmt::join(split(shellQuoted(spelt.eventList()), '\x01'), R"('"$core"')"));
  const std::string text = header.text();
  const size_t id = text.find(R"("cpuid":")") + 9;
  const bool all = systemWide || plan.needsSystemWide();
  return fmt::format(
      "{}printf '%s\\n' {}\"$id\"{}\"$literals\"',\"#core_wide\":{:d},\"#target_cpu\":{:d}}}}}' "
      ">\"$recording\"\n"
      "LC_ALL=C ${{PERF:-perf}} stat -x ';' {}--append -o \"$recording\" -e {},duration_time -- \"$@\"\n",
      opening, shellQuoted(text.substr(0, id)), shellQuoted(text.substr(id, text.size() - id - 2)), all, all,
      all ? "-a " : "", events);
}

}  // namespace pmetric

// A library for LD_PRELOAD that stands in for the drivers of the PMUs that counting_test.cpp puts in a
// made-up sysfs. It works beneath perf as it does beneath pmetric. Each opening is logged to
// $MADE_UP_PMU_LOG.
//
// Events 1 to 3 of a core become real breakpoints, which count the stores of stores.cpp. Any other event
// reads as 1000 times the low byte of its code, plus the number of its CPU.

#include <dlfcn.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <fstream>
#include <map>

#include "tests/made_up_pmu/made_up_pmu.hpp"

namespace pmetric::test::made_up {
namespace {

using Arguments = std::array<long, 6>;

struct Group {
  uint64_t leader = 0;
  int counters = 0;
};

long callKernel(long number, const Arguments& with) {
  const auto real = reinterpret_cast<long (*)(long, ...)>(dlsym(RTLD_NEXT, "syscall"));
  return real(number, with[0], with[1], with[2], with[3], with[4], with[5]);
}

/// A file that reads as a counter does: the count, and the times enabled and running.
int fixedCount(uint64_t count, bool runs) {
  const int descriptor = memfd_create("counter", MFD_CLOEXEC);
  const std::array<uint64_t, 3> values{runs ? count : 0, 1000, runs ? 1000U : 0U};
  return descriptor >= 0 && pwrite(descriptor, values.data(), sizeof values, 0) > 0 ? descriptor : -1;
}

int breakpoint(perf_event_attr attributes, Arguments with) {
  // Each kind of core is one real CPU, so that a task which moves is counted for a part of its time.
  if (attributes.type != core) with[2] = attributes.type == bigCore ? 0 : 1;
  attributes.bp_addr = watchedWords + 8 * attributes.config;
  attributes.type = PERF_TYPE_BREAKPOINT;
  attributes.config = 0;
  attributes.bp_type = HW_BREAKPOINT_W;
  attributes.bp_len = HW_BREAKPOINT_LEN_8;
  attributes.exclude_kernel = attributes.exclude_hv = true;
  with[0] = reinterpret_cast<long>(&attributes);
  return static_cast<int>(callKernel(SYS_perf_event_open, with));
}

int openEvent(const perf_event_attr& attributes, const Arguments& with) {
  static std::map<int, Group> groups;
  const auto [task, cpu, leader] =
      std::array{static_cast<int>(with[1]), static_cast<int>(with[2]), static_cast<int>(with[3])};
  const uint64_t code = attributes.config;
  const bool isUncore = attributes.type >= firstUncore;
  const bool isTopdown = !isUncore && code >= 0x8000;
  Group group = leader < 0 ? Group{code} : groups[leader];
  group.counters += isTopdown || code == slots ? 0 : 1;
  if (code == refused || group.counters > counters || (isTopdown && group.leader != slots) ||
      (isUncore && task >= 0)) {
    errno = EINVAL;
    return -1;
  }
  const int descriptor = !isUncore && code >= 1 && code <= 3
                             ? breakpoint(attributes, with)
                             : fixedCount(1000 * (code & 0xffU) + std::max(cpu, 0), group.leader != starved);
  if (descriptor < 0) return descriptor;
  groups[leader < 0 ? descriptor : leader] = group;
  if (const char* log = std::getenv("MADE_UP_PMU_LOG"))
    std::ofstream(log, std::ios::app) << "pmu " << attributes.type << " cpu " << cpu << std::hex << " event "
                                      << code << " under " << group.leader << '\n';
  return descriptor;
}

}  // namespace
}  // namespace pmetric::test::made_up

extern "C" long syscall(long number, ...) noexcept {
  using namespace pmetric::test::made_up;
  Arguments with{};
  va_list given;
  va_start(given, number);
  for (long& argument : with) argument = va_arg(given, long);
  va_end(given);
  const auto* attributes =
      reinterpret_cast<const perf_event_attr*>(with[0]);  // NOLINT(performance-no-int-to-ptr)
  const bool isOurs = number == SYS_perf_event_open && attributes->type >= core;
  return isOurs ? openEvent(*attributes, with) : callKernel(number, with);
}

#include "verify/live/counting/open_event.hpp"

#include <linux/perf_event.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <utility>

namespace pmetric {
namespace {

bool raiseDescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return std::exchange(limit.rlim_cur, limit.rlim_max) < limit.rlim_max &&
         setrlimit(RLIMIT_NOFILE, &limit) == 0;
}

}  // namespace

tl::expected<OpenedEvent, int> openEvent(const Opening& opening, std::string_view modifiers,
                                         const Attachment& attachment) {
  const bool picksLevels = modifiers.find_first_of("ukh") != std::string::npos;
  perf_event_attr attributes{};
  attributes.size = sizeof attributes;
  attributes.type = opening.type;
  attributes.config = opening.config[0];
  attributes.config1 = opening.config[1];
  attributes.config2 = opening.config[2];
  attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attributes.inherit = attachment.task >= 0;
  attributes.disabled = attachment.leader < 0;
  attributes.enable_on_exec = attachment.leader < 0 && attachment.startsOnExec;
  attributes.exclude_user = picksLevels && !contains(modifiers, "u");
  attributes.exclude_kernel = picksLevels && !contains(modifiers, "k");
  attributes.exclude_hv = picksLevels && !contains(modifiers, "h");
  attributes.exclude_host = contains(modifiers, "G") && !contains(modifiers, "H");
  attributes.exclude_guest = contains(modifiers, "H") && !contains(modifiers, "G");
  attributes.exclude_idle = contains(modifiers, "I");
  int descriptor = -1;
  const auto attempt = [&] {
    descriptor = static_cast<int>(syscall(SYS_perf_event_open, &attributes, attachment.task, attachment.cpu,
                                          attachment.leader, PERF_FLAG_FD_CLOEXEC));
    return descriptor < 0 ? errno : 0;
  };
  const auto insist = [&] {
    int error = attempt();
    if (error == EMFILE && raiseDescriptorLimit()) error = attempt();
    if (error != EOPNOTSUPP) return error;
    attributes.exclude_guest = true;
    return attempt();
  };
  int error = insist();
  const bool userOnly = error == EACCES && !picksLevels;
  if (userOnly) {
    attributes.exclude_kernel = attributes.exclude_hv = true;
    error = insist();
    // A PMU that cannot leave the kernel out refuses this, but what stands in the way is the permission.
    if (error == EINVAL && (opening.pmu == nullptr || !opening.pmu->isCore)) error = EACCES;
  }
  if (error != 0) return tl::unexpected(error);
  return OpenedEvent{descriptor, userOnly};
}

}  // namespace pmetric

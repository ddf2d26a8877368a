#pragma once

#include <sys/types.h>

#include "verify/live/counting/encoder.hpp"

namespace pmetric {

/// Where one counter counts.
struct Attachment {
  /// -1 for every task, or every CPU.
  pid_t task = -1;
  int cpu = -1;
  /// The descriptor of its group's leader, or -1 if it leads. A leader is opened disabled.
  int leader = -1;
  bool startsOnExec = false;
};

struct OpenedEvent {
  int descriptor = -1;
  /// Whether the kernel only let it count user space.
  bool userOnly = false;
};

/// perf_event_open, with the second tries that perf makes. The error is an errno.
tl::expected<OpenedEvent, int> openEvent(const Opening& opening, std::string_view modifiers,
                                         const Attachment& attachment);

}  // namespace pmetric

#pragma once

#include <string>

#include "arch/file_system.hpp"

namespace pmetric {

/// The id by which perf finds a machine in a mapfile, from the files of its /proc; empty if they give none.
/// Arm's is in sysfs instead.
std::string cpuIdFrom(const Path& proc);

/// In hertz, or 0.
double tscFrequency(const Path& proc);

}  // namespace pmetric

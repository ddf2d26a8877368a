#pragma once

#include "verify/live/plan.hpp"

namespace pmetric {

/// A POSIX shell script that counts a plan with a target's own perf, and writes a recording.
std::string recordingScript(const Cpu& cpu, const Plan& plan, bool systemWide);

}  // namespace pmetric

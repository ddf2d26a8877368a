#pragma once

#include "verify/live/judging/judge.hpp"
#include "verify/live/plan.hpp"

namespace pmetric {

/// The counters that a judge needs, for the chosen metrics and the claims.
Plan planFor(const Cpu& cpu, const JudgeOptions& judging, bool watchdog);

}  // namespace pmetric

#pragma once

#include "cli/output/terminal.hpp"
#include "cli/report.hpp"
#include "verify/live/judging/judge.hpp"

namespace pmetric {

/// Each metric's value and outcome, with the top-down tree as bars.
void writeValueTable(std::ostream& out, const Cpu& cpu, const Judge& judge, const Palette& palette);
/// Adds the totals, and what was not decided, to a report.
void summarise(const Judge& judge, Report& report);
void addCaveats(const RunOutcome& outcome, Report& report);

}  // namespace pmetric

#pragma once

#include "cli/analysis.hpp"

namespace pmetric {

/// Applies the configuration's severities and waivers to a report, and adds a finding for each waiver that
/// the run shows to be unused.
void applyPolicy(Report& report, const Tree& tree, const Job& job);

/// Takes the baseline's findings out of a report, after recording them there if the user asked for that.
void applyBaseline(Report& report, const Tree& tree, const Job& job);

}  // namespace pmetric

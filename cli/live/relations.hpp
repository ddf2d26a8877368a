#pragma once

#include "cli/loading.hpp"
#include "verify/live/judging/judge.hpp"

namespace pmetric {

/// Gives the judge the claims of pmetric.toml, and a way to ask what proofs rest on.
void addRelations(JudgeOptions& judging, Loaded& loaded, Cpu& cpu);

}  // namespace pmetric

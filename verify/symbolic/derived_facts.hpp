#pragma once

#include "verify/symbolic/solver/prover.hpp"

namespace pmetric {

/// The range of each literal among the prover's variables.
void addLiteralRanges(Prover& prover);
/// How the literals bound one another, such as no more packages than cores.
void addLiteralOrder(Prover& prover);
/// What follows from how the CPU's counters are encoded: counter masks, privilege levels and unit masks.
void addEncodingFacts(Prover& prover, const Cpu& cpu);

}  // namespace pmetric

#pragma once

#include "verify/symbolic/solver/solver.hpp"

namespace pmetric {

/// False in the static build, where every query is left unknown.
bool hasZ3();

/// Runs an SMT-LIB script whose symbols are x0, x1 and so on.
Solver::Answer askZ3(const std::string& script, size_t variables, unsigned budget, bool wholeNumbers);

}  // namespace pmetric

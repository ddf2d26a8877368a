#pragma once

#include <ostream>
#include <span>

#include "cli/output/terminal.hpp"
#include "verify/symbolic/result.hpp"

namespace pmetric {

/// Findings for people. A fault that recurs on several CPUs is shown once, with the list.
void writeFindings(std::ostream& out, std::span<const Finding> findings, const Palette& palette);

/// One verdict, with its conditions, facts and witness.
void writeResult(std::ostream& out, const Result& result, const Palette& palette);

/// "file:line:column"
std::string placeOf(const Location& where);

}  // namespace pmetric

#pragma once

#include <ostream>
#include <span>

#include "cli/output/terminal.hpp"

namespace pmetric {

/// Findings for people. A fault that recurs on several CPUs is shown once, with the list.
void writeFindings(std::ostream& out, std::span<const Finding> findings, const Palette& palette);

/// "file:line:column"
std::string placeOf(const Location& where);

}  // namespace pmetric

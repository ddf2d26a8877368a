#pragma once

#include <ostream>

#include "cli/output/terminal.hpp"
#include "cli/report.hpp"

namespace pmetric {

void writeTextReport(std::ostream& out, const Report& report, const Palette& palette);
void writeJsonReport(std::ostream& out, const Report& report);

}  // namespace pmetric

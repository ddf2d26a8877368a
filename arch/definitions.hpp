#pragma once

#include "arch/cpu.hpp"
#include "arch/formula_cache.hpp"

namespace pmetric {

/// Turns the entries of a CPU's files into its events and metrics, as pmu-events/jevents.py does.
void collectDefinitions(Cpu& cpu, FormulaCache& formulas);

/// Makes a file's entries available to ArchStdEvent.
void addStandards(Architecture& architecture, const JsonFile& file, const PerfVersion& perf);

}  // namespace pmetric

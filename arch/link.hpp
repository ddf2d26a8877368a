#pragma once

#include "arch/cpu.hpp"

namespace pmetric {

/// Binds the names of every metric, finds the cycles, and builds the CPU's graph.
/// A metric that perf cannot work out, or that refers to one, is left unsound.
void linkMetrics(Cpu& cpu);

/// Binds a further formula, such as a claim, as if it stood in a metric whose Unit maps to `scope`.
Formula linkFormula(Cpu& cpu, std::shared_ptr<const Syntax> syntax, std::string_view scope);

}  // namespace pmetric

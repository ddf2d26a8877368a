#pragma once

#include <map>

#include "verify/symbolic/knowledge.hpp"

namespace pmetric {

/// For each metric, the text of every fact that relates only its own counts. It needs no solver.
std::multimap<const Metric*, std::string> factsAbout(Cpu& cpu, const std::vector<const Metric*>& metrics,
                                                     const std::vector<Statement>& usersFacts);

}  // namespace pmetric

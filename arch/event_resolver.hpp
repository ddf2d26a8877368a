#pragma once

#include "arch/cpu.hpp"

namespace pmetric {

/// Works out what perf's event parser makes of a name on this CPU, in a metric whose Unit maps to `scope`.
Counter resolveEvent(const Cpu& cpu, std::string_view name, std::string_view scope);

}  // namespace pmetric

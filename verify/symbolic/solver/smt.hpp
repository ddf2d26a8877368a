#pragma once

#include <optional>
#include <string>

#include "verify/symbolic/solver/query.hpp"

namespace pmetric {

/// SMT-LIB that can be satisfied exactly where the query holds, with perf's rules for undefined values and
/// the variables named x0, x1 and so on. Nothing for a query with '%', which has no such form.
std::optional<std::string> encodeSmt(const Query& query, bool wholeNumbers);

}  // namespace pmetric

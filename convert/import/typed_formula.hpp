#pragma once

#include <functional>
#include <string>
#include <tl/expected.hpp>

#include "grammar/syntax.hpp"

namespace pmetric {

struct Ambiguity {
  std::string cause;
  std::string_view advice;
};

/// A formula as people type it in a sheet, made into perf's: plain signs, no leading '=', and escapes in
/// the names that `isName` knows. Fails on what could mean two things.
tl::expected<std::string, Ambiguity> perfFormula(std::string_view typed,
                                                 const std::function<bool(std::string_view)>& isName);

/// How many times a formula has the factor 100, as a whole. `ofName` says that for each name in it.
int hundredsIn(const Syntax& syntax, const std::function<int(std::string_view)>& ofName);

}  // namespace pmetric

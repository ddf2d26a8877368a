#pragma once

#include <functional>
#include <string>
#include <tl/expected.hpp>

namespace pmetric {

/// A formula as people type it in a sheet, made into perf's: plain signs, no leading '=', and escapes in
/// the names that `isName` knows. Fails, with the cause, on what could mean two things.
tl::expected<std::string, std::string> perfFormula(std::string_view typed,
                                                   const std::function<bool(std::string_view)>& isName);

}  // namespace pmetric

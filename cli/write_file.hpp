#pragma once

#include <string_view>

#include "arch/file_system.hpp"

namespace pmetric {

/// Replaces a file in one step, so that a failure, a full disk or a kill leaves the old one whole.
/// An existing file keeps its mode, and a symbolic link stays one. Refuses with the reason if it cannot.
void writeFile(const Path& path, std::string_view text);

}  // namespace pmetric

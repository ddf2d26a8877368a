#pragma once

#include <functional>
#include <map>
#include <string_view>

#include "arch/file_system.hpp"

namespace pmetric {

// Each of these refuses, with the reason, what it cannot do. A failure or a full disk leaves the old state.

/// Replaces a file in one step. An existing file keeps its mode, and a symbolic link stays one.
void writeFile(const Path& path, std::string_view text);
/// The same for several, none of which is replaced until all are written.
void writeFiles(const std::map<Path, std::string>& files);

/// Refuses a path that holds anything.
void requireVacant(const Path& path);
/// Makes a file or folder that does not exist yet: `fill` builds it under another name.
void createWhole(const Path& path, const std::function<void(const Path&)>& fill);

}  // namespace pmetric

#pragma once

#include <map>
#include <string>

#include "arch/file_system.hpp"

namespace pmetric {

/// A unified diff, from the files on disk to these texts, that `git apply` and `patch -p1` take.
std::string patchFor(const std::map<Path, std::string>& files, const Path& workingDirectory);

}  // namespace pmetric

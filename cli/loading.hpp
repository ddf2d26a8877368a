#pragma once

#include "arch/tree.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"

namespace pmetric {

/// What the shared options say about which files to load. With no PATH, that is the tree around the working
/// directory.
LoadOptions loadOptions(const Options& options, const Console& console);

}  // namespace pmetric

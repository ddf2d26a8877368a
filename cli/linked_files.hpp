#pragma once

#include "arch/tree.hpp"

namespace pmetric {

/// Refuses new texts for a tree's files that would, through a symbolic link, also change a file in a way
/// that was not meant.
void requireLinksAgree(const Tree& tree, const std::map<Path, std::string>& edited);

}  // namespace pmetric

#pragma once

#include <string>
#include <vector>

#include "cli/console.hpp"

namespace pmetric {

/// Runs one command line, without the program's name, and returns the exit status.
int run(std::vector<std::string> arguments, Console& console);

}  // namespace pmetric

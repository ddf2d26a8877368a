#pragma once

#include <map>
#include <string>
#include <vector>

namespace pmetric {

/// The values of `--set NAME=VALUE`, by name without backslashes. Literals are in lower case.
std::map<std::string, double> parseSettings(const std::vector<std::string>& arguments);

}  // namespace pmetric

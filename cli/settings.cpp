#include "cli/settings.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "grammar/finding.hpp"
#include "grammar/text.hpp"

namespace pmetric {

std::map<std::string, double> parseSettings(const std::vector<std::string>& arguments) {
  std::map<std::string, double> values;
  for (const std::string& argument : arguments) {
    const size_t equals = argument.rfind('=');
    if (equals == std::string::npos || equals == 0)
      throw Refusal(fmt::format("--set needs NAME=VALUE, not '{}'", argument));
    const std::string number(trim(std::string_view(argument).substr(equals + 1)));
    char* end = nullptr;
    const double value = std::strtod(number.c_str(), &end);
    if (number.empty() || *end != '\0')
      throw Refusal(fmt::format("--set {}: '{}' is not a number", argument, number));
    std::string name(trim(std::string_view(argument).substr(0, equals)));
    std::erase(name, '\\');
    values[name.starts_with('#') ? lower(name) : name] = value;
  }
  return values;
}

}  // namespace pmetric

#include "verify/symbolic/result.hpp"

#include <fmt/format.h>

#include "grammar/text.hpp"

namespace pmetric {

std::string describe(const Witness& witness) {
  std::vector<std::string> parts;
  for (const auto& [name, count] : witness) {
    if (count != 0 || witness.size() <= 4) parts.push_back(fmt::format("{} = {}", clip(name), count));
  }
  if (parts.size() < witness.size())
    parts.emplace_back(parts.empty() ? "0 for everything" : "and 0 for the rest");
  return parts.empty() ? "any counts" : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace pmetric

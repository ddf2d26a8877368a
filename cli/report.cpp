#include "cli/report.hpp"

#include <fmt/format.h>

namespace pmetric {

std::vector<std::string> Report::undecided() const {
  std::vector<std::string> all;
  all.reserve(notChecked.size());
  for (const std::string& what : notChecked) all.push_back("not checked: " + what);
  for (const Result& result : results) {
    if (result.verdict == Verdict::Unknown)
      all.push_back(fmt::format("unknown: {} of {}{} on {}, as {}", result.property, result.metric,
                                result.claim, result.cpu, result.detail));
  }
  return all;
}

}  // namespace pmetric

#include "cli/report.hpp"

#include <fmt/format.h>

namespace pmetric {

bool Report::fails(std::string_view least) const {
  return workloadFailed || count(Severity::Error) > 0 || (least != "error" && count(Severity::Warning) > 0) ||
         (least == "unknown" && !undecided().empty());
}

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

#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "grammar/finding.hpp"

namespace pmetric {

/// What `lint` has to say, in whichever format.
struct Report {
  std::string_view perf;
  size_t cpus = 0;
  size_t metrics = 0;
  size_t events = 0;
  std::vector<Finding> findings;
  /// Each a phrase such as "3 event names: firmware defines their PMU's events".
  std::vector<std::string> notChecked;

  size_t count(Severity severity) const { return std::ranges::count(findings, severity, &Finding::severity); }
};

}  // namespace pmetric

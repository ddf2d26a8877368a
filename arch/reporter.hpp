#pragma once

#include <vector>

#include "arch/cpu.hpp"
#include "grammar/finding.hpp"

namespace pmetric {

/// Collects the findings of one rule on one CPU. A returned finding can be amended until the next is added.
class Reporter {
 public:
  Reporter(const RuleInfo& rule, std::string_view cpu, std::vector<Finding>& findings)
      : rule_(rule), cpu_(cpu), findings_(findings) {}

  Finding& add(Location where, std::string_view name, std::string message, std::string advice);
  Finding& add(Location where, const Definition& about, std::string message, std::string advice);
  Finding& add(Location where, const Entry& about, std::string message, std::string advice);

 private:
  const RuleInfo& rule_;
  std::string_view cpu_;
  std::vector<Finding>& findings_;
};

/// By file and place, so that every run gives the same order.
void sortFindings(std::vector<Finding>& findings);

}  // namespace pmetric

#pragma once

#include <algorithm>
#include <functional>
#include <iosfwd>
#include <map>
#include <string>
#include <vector>

#include "verify/symbolic/result.hpp"

namespace pmetric {

/// What `check`, `lint` or `verify` has to say, in whichever format.
struct Report {
  std::string_view perf;
  size_t cpus = 0;
  size_t metrics = 0;
  size_t events = 0;
  std::vector<Finding> findings;
  /// Each a phrase such as "3 names, as firmware defines their PMU's events".
  std::vector<std::string> notChecked;

  /// Findings that are left out: those that the revision `base` has too, those waived, and those of the
  /// baseline.
  std::string base;
  size_t old = 0;
  size_t waived = 0;
  std::string baseline;
  size_t baselined = 0;
  /// Entries of the baseline that match nothing any more.
  size_t stale = 0;
  size_t fixed = 0;
  /// Sentences for the summary.
  std::vector<std::string> remarks;

  /// Whether the command that `live` counted failed.
  bool workloadFailed = false;
  /// Prints what comes before the findings in a text report, in colour or not.
  std::function<void(std::ostream&, bool colour)> writePreface;

  bool verified = false;
  std::vector<Result> results;
  /// Whether the text shows each result, and not only their totals.
  bool listsResults = false;
  std::map<std::string, std::string> scripts;

  size_t count(Severity severity) const { return std::ranges::count(findings, severity, &Finding::severity); }
  size_t count(Verdict verdict) const { return std::ranges::count(results, verdict, &Result::verdict); }
  /// A phrase for each thing that was not checked, and for each unknown verdict.
  std::vector<std::string> undecided() const;
  /// By the value of --fail-on.
  bool fails(std::string_view least) const;
  size_t restated() const { return std::ranges::count(results, true, &Result::restatesClaim); }
};

}  // namespace pmetric

#pragma once

#include <tsl/robin_map.h>

#include <memory>
#include <mutex>

#include "arch/json_file.hpp"
#include "grammar/syntax.hpp"

namespace pmetric {

/// Parses each distinct formula of a run once; CPUs of one vendor share most of theirs.
class FormulaCache {
 public:
  explicit FormulaCache(const PerfVersion& perf) : perf_(perf) {}

  /// The syntax of a MetricExpr or a MetricThreshold. Safe to call from any thread.
  std::shared_ptr<const Syntax> syntaxOf(const Field& field);

 private:
  const PerfVersion& perf_;
  std::mutex mutex_;
  tsl::robin_map<std::string_view, std::shared_ptr<const Syntax>> expressions_;
  tsl::robin_map<std::string_view, std::shared_ptr<const Syntax>> thresholds_;
};

}  // namespace pmetric

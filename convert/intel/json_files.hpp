#pragma once

#include "convert/intel/model.hpp"

namespace pmetric::intel {

struct Input {
  const FileSystem& files;
  Path path;
  const ImportOptions& options;
};

/// `unit` is the kind of core of a hybrid's file, and otherwise empty.
void addEvents(Model& model, const Input& input, const std::string& unit, bool experimental);
void addLatencies(Model& model, const Input& input);
/// The aliases, filters and scales that perfmon lists for the uncore events of some models.
void addUncoreAliases(Model& model, const Input& input);
/// counter.json, from the counters that the events name.
void addCounters(Model& model);

/// Adds the metrics that the model does not have yet, and `withTma` those that repeat the sheets.
void addMetrics(Model& model, const Input& input, const std::string& unit, bool withTma);
/// Metrics that Intel has itself put into perf's form.
void addPerfMetrics(Model& model, const Input& input);

}  // namespace pmetric::intel

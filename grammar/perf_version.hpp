#pragma once

#include <span>
#include <string_view>

namespace pmetric {

/// Everything in which the supported releases of perf differ. Lists are space-separated.
struct PerfVersion {
  std::string_view name;
  /// 100 * major + minor.
  int release = 0;

  // The build step (pmu-events/metric.py and jevents.py).
  bool buildRewritesFormulas = false;
  bool buildReadsSignedExponent = false;
  bool buildChecksValues = false;
  bool buildEscapesCommentEnd = false;
  bool standardGivesUnit = false;
  bool standardGivesMetrics = false;
  bool readsGroupDescriptions = false;
  std::string_view constraints;
  /// Units that name a PMU directly, beyond those of every release.
  std::string_view laterUnits;

  // The run-time parser (util/expr.l, util/expr.y, util/expr.c).
  bool divisionByZeroFails = false;
  bool logicIsBitwise = false;
  bool comparisonKeepsNan = false;
  bool hasNanAndProbes = false;
  std::string_view literals;
  std::string_view caselessLiterals;

  // Names and events (util/metricgroup.c, util/parse-events.l, util/pmu.c).
  bool readsThresholds = false;
  bool scopesMetricsByUnit = false;
  bool compatIsRegex = false;
  bool matchesArmRevision = false;
  bool prefixesPowerId = false;
  bool genericEventsAreJson = false;
  bool rejectsRepeatedModifier = false;
  std::string_view modifiers;
  std::string_view laterTerms;

  /// Whether `literal`, with its '#', is spelt in a way that this release accepts.
  bool knowsLiteral(std::string_view literal) const;
};

/// The literals that are 0 or 1.
constexpr std::string_view switchLiterals = "#smt_on #core_wide #has_pmem #target_cpu";

const PerfVersion& newestPerf();
/// Refuses a name that is not in the table.
const PerfVersion& perfNamed(std::string_view name);
/// The release that best describes the perf of a given kernel.
const PerfVersion& perfOfKernel(int major, int minor);

}  // namespace pmetric

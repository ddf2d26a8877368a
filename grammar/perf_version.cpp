#include "grammar/perf_version.hpp"

#include <fmt/format.h>

#include <array>

#include "grammar/finding.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

constexpr PerfVersion perf61{
    .name = "6.1",
    .release = 601,
    .standardGivesUnit = true,
    .constraints = "NO_NMI_WATCHDOG",
    .divisionByZeroFails = true,
    .logicIsBitwise = true,
    .literals = "#smt_on #system_tsc_freq #core_wide #num_cpus #num_cores #num_dies #num_packages",
    .caselessLiterals = "#smt_on #system_tsc_freq",
    .modifiers = "ukhIGHpPSDWeb",
};

constexpr PerfVersion perf612{
    .name = "6.12",
    .release = 612,
    .buildRewritesFormulas = true,
    .buildChecksValues = true,
    .standardGivesMetrics = true,
    .readsGroupDescriptions = true,
    .constraints = "NO_GROUP_EVENTS NO_GROUP_EVENTS_NMI NO_GROUP_EVENTS_SMT NO_NMI_WATCHDOG",
    .laterUnits = "PAI-EXT UMCPMC imx9_ddr ali_drw arm_cmn",
    .comparisonKeepsNan = true,
    .hasNanAndProbes = true,
    .literals = "#smt_on #system_tsc_freq #core_wide #num_cpus #num_cores #num_dies #num_packages "
                "#num_cpus_online #has_pmem #slots",
    .caselessLiterals = perf61.caselessLiterals,
    .readsThresholds = true,
    .scopesMetricsByUnit = true,
    .compatIsRegex = true,
    .matchesArmRevision = true,
    .prefixesPowerId = true,
    .rejectsRepeatedModifier = true,
    .modifiers = "ukhIGHpPSDWebR",
    .laterTerms = "config3",
};

constexpr PerfVersion perf70 = [] {
  PerfVersion perf = perf612;
  perf.name = "7.0";
  perf.release = 700;
  perf.buildReadsSignedExponent = true;
  perf.buildEscapesCommentEnd = true;
  perf.constraints =
      "NO_GROUP_EVENTS NO_GROUP_EVENTS_NMI NO_GROUP_EVENTS_SMT NO_NMI_WATCHDOG NO_THRESHOLD_AND_NMI";
  perf.laterUnits = "PAI-EXT UMCPMC imx9_ddr ali_drw arm_cmn software tool";
  perf.literals = "#smt_on #system_tsc_freq #core_wide #num_cpus #num_cores #num_dies #num_packages "
                  "#num_cpus_online #has_pmem #slots #target_cpu";
  perf.caselessLiterals = perf.literals;
  perf.genericEventsAreJson = true;
  perf.laterTerms = "config3 cpu";
  return perf;
}();

constexpr std::array versions{perf61, perf612, perf70};

}  // namespace

bool PerfVersion::knowsLiteral(std::string_view literal) const {
  return listed(literals, literal) || listed(caselessLiterals, lower(literal));
}

const PerfVersion& newestPerf() {
  return versions.back();
}

const PerfVersion& perfNamed(std::string_view name) {
  for (const PerfVersion& version : versions) {
    if (version.name == name) return version;
  }
  throw Refusal(fmt::format("unknown perf version '{}': choose 6.1, 6.12 or 7.0", name));
}

const PerfVersion& perfOfKernel(int major, int minor) {
  // A kernel between two rows has some features of the later one, which is also the more lenient.
  for (const PerfVersion& version : versions) {
    if (100 * major + minor <= version.release) return version;
  }
  return newestPerf();
}

}  // namespace pmetric

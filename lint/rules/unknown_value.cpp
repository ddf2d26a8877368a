#include <utility>

#include "arch/pmu_name.hpp"
#include "grammar/nearest.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void checkWord(const Entry& entry, const Field& field, std::string_view words, Severity severity,
               Reporter& report) {
  if (listed(words, field.text)) return;
  report
      .add(field.where(), entry, fmt::format("unknown {} '{}'", field.keyText(), clip(field.text)),
           Nearest(field.text).offerWords(words).advice(fmt::format("this release of perf has: {}", words)))
      .severity = severity;
}

void checkUnit(const Entry& entry, const Field& field, const PerfVersion& perf, Reporter& report) {
  const std::string pmu = pmuOfUnit(field.text, perf);
  const std::string_view bare = withoutUncorePrefix(pmu);
  if (perf.buildChecksValues && pmu.find_first_of(" -") != std::string::npos) {
    report.add(field.where(), entry,
               fmt::format("the Unit '{}' stops perf's build, as it gives no C name", clip(field.text)),
               "use letters, digits and '_'");
  } else if (bare.size() < pmu.size() &&
             listed("cpu core cpu_core cpu_atom l3pmc dfpmc umcpmc cbo sbo", bare)) {
    report
        .add(field.where(), entry,
             fmt::format("perf {} takes the Unit '{}' for a PMU called {}", perf.name, field.text, pmu),
             bare == "cpu" || bare == "core" ? "leave out the Unit for the core PMU" : "check its case")
        .severity = Severity::Warning;
  }
}

void check(const JsonFile& file, const PerfVersion& perf, Reporter& report) {
  std::string_view lastUnit;
  std::string_view lastCompat;
  for (const Entry& entry : file.entries) {
    if (file.describesGroups() || entry.name().empty()) continue;
    for (const Field& field : entry.fields) {
      if (field.type != JsonType::String || field.text.empty()) continue;
      if (field.key == Key::AggregationMode)
        checkWord(entry, field, "PerChip PerCore", Severity::Error, report);
      if (field.key == Key::MetricConstraint)
        checkWord(entry, field, perf.constraints,
                  perf.buildChecksValues ? Severity::Error : Severity::Warning, report);
      // Entries come in runs of one Unit and one Compat, and the first of a run speaks for it.
      if (field.key == Key::Unit && field.text != std::exchange(lastUnit, field.text))
        checkUnit(entry, field, perf, report);
      if (field.key != Key::Compat || !perf.compatIsRegex ||
          field.text == std::exchange(lastCompat, field.text))
        continue;
      if (const Pattern pattern{std::string(field.text)}; !pattern.error().empty()) {
        report.add(field.where(), entry, "Compat is not a regular expression: " + pattern.error(),
                   "correct it");
      }
    }
  }
}

}  // namespace

extern const Rule unknownValue{
    .info =
        {
            .name = "unknown-value",
            .severity = Severity::Error,
            .summary = "A MetricConstraint, AggregationMode, Unit or Compat has a value that perf cannot "
                       "use.",
            .explanation = "The first two take fixed words, and others stop the build. A Unit is "
                           "case-sensitive and becomes part of a C name. A Compat is a regular expression.",
            .cannotSee = "Whether a well-formed Unit names a PMU that the machine has.",
            .bad = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles", "MetricConstraint": "NO_GROUP"}
])",
            .good = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles",
   "MetricConstraint": "NO_GROUP_EVENTS"}
])",
        },
    .onFile = check,
};

}  // namespace pmetric::rules

#include <algorithm>
#include <cmath>

#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

/// The units that a description gives after "in", or in brackets.
std::vector<std::pair<std::string, Unit>> unitsIn(std::string_view description) {
  std::vector<std::pair<std::string, Unit>> units;
  for (const std::string_view lead : {" in ", "(", "["}) {
    for (size_t at = description.find(lead); at != std::string_view::npos;
         at = description.find(lead, at + 1)) {
      std::string_view phrase = description.substr(at + lead.size(), 40);
      phrase = phrase.substr(0, phrase.find_first_of(").],;(["));
      if (phrase.starts_with("in ")) phrase.remove_prefix(3);
      const Unit unit = unitLabelled(phrase);
      if (unit.isMeasure() && std::ranges::count(phrase, ' ') <= (unit.perSecond ? 2 : 1) &&
          phrase.size() > 1)
        units.emplace_back(phrase, unit);
    }
  }
  return units;
}

void check(const Cpu& /*cpu*/, const Metric& metric, Reporter& report) {
  const Unit& shown = metric.scale.unit;
  if (!shown.isMeasure()) return;
  const auto described = unitsIn(metric.description());
  // Whether a megabyte is decimal or binary is not for a description to say.
  const auto agrees = [&](const auto& other) {
    return other.second.kind == shown.kind && std::abs(other.second.size / shown.size - 1) < 0.11 &&
           (shown.perSecond || !other.second.perSecond);
  };
  if (described.empty() || std::ranges::any_of(described, agrees)) return;
  report
      .add(metric.where(Key::ScaleUnit), metric,
           fmt::format("the unit is '{}', but the description says '{}'", clip(metric.scale.label),
                       described[0].first),
           "correct one of the two")
      .related = metric.where(Key::BriefDescription);
}

}  // namespace

extern const Rule unitDescription{
    .info =
        {
            .name = "unit-description",
            .severity = Severity::Warning,
            .summary = "A description names another unit than the ScaleUnit does.",
            .explanation = "The description is searched for a unit after \"in\" or in brackets, such as \"in "
                           "core clocks\" or \"(MB/sec)\".",
            .cannotSee = "Which of the two is right.",
            .bad = R"([
  {"MetricName": "wait", "MetricExpr": "faults / cs",
   "BriefDescription": "Average wait, in core clocks", "ScaleUnit": "1ns"}
])",
            .good = R"([
  {"MetricName": "wait", "MetricExpr": "faults / cs",
   "BriefDescription": "Average wait, in nanoseconds", "ScaleUnit": "1ns"}
])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

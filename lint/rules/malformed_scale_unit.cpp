#include <cmath>

#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void checkScale(const Definition& definition, Reporter& report) {
  const Field* field = definition.field(Key::ScaleUnit);
  if (field == nullptr) return;
  const ScaleUnit scale = ScaleUnit::parse(field->text);
  if (scale.factor == 0 || !std::isfinite(scale.factor)) {
    report.add(
        field->where(), definition,
        fmt::format("the ScaleUnit '{}' multiplies every value by {}", clip(field->text), scale.factor),
        fmt::format("start it with a number, as in '1{}'",
                    clip(scale.hasNumber && scale.factor == 0 ? scale.label : field->text)));
  } else if (scale.label.size() > 1 && contains(",.*^", scale.label.substr(0, 1)) &&
             isDigit(scale.label[1])) {
    report.add(
        field->where(scale.label), definition,
        fmt::format("perf reads the factor of the ScaleUnit '{}' as {}", clip(field->text), scale.factor),
        "write one number, with a decimal point");
  }
}

void check(const Cpu& cpu, Reporter& report) {
  for (const Metric& metric : cpu.metrics) checkScale(metric, report);
  for (const Event& event : cpu.events) {
    if (event.entry->find(Key::ScaleUnit) != nullptr && event.field(Key::MetricName) == nullptr)
      checkScale(event, report);
  }
}

}  // namespace

extern const Rule malformedScaleUnit{
    .info =
        {
            .name = "malformed-scale-unit",
            .severity = Severity::Error,
            .summary = "A ScaleUnit does not start with a usable number.",
            .explanation = "perf multiplies the value by the leading number and prints the rest as its unit. "
                           "With no number the factor is 0, so the metric always prints as 0.",
            .cannotSee = "Whether the factor is the right one.",
            .bad = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles", "ScaleUnit": "per cycle"}
])",
            .good = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles", "ScaleUnit": "1per cycle"}
])",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

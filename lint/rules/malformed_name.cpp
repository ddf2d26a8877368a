#include <algorithm>

#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void checkName(const Definition& definition, Reporter& report) {
  const auto* const odd = std::ranges::find_if(
      definition.name, [](char c) { return c == ';' || c == ',' || c <= ' ' || c > '~'; });
  if (odd == definition.name.end()) return;
  const std::string what = *odd == ';' || *odd == ',' ? fmt::format("'{}'", *odd)
                           : *odd == ' '              ? "a space"
                                                      : "a character that is not printable ASCII";
  report.add(definition.where(), definition,
             fmt::format("the name '{}' has {} in it", clip(definition.name), what),
             *odd == ';' ? "groups go in MetricGroup" : "use letters, digits, '_' and '.'");
}

void check(const Cpu& cpu, Reporter& report) {
  for (const Metric& metric : cpu.metrics) checkName(metric, report);
  for (const Event& event : cpu.events) {
    if (event.text(Key::MetricName) != event.name && !event.unresolved) checkName(event, report);
  }
}

}  // namespace

extern const Rule malformedName{
    .info =
        {
            .name = "malformed-name",
            .severity = Severity::Warning,
            .summary = "A metric's or an event's name has a separator or a space in it.",
            .explanation = "`-M` splits its argument at commas and groups at semicolons, and a name with a "
                           "space cannot be typed without quotes or told from the unit in perf's output.",
            .cannotSee = "Names with `%` or `-`, which are odd but work.",
            .bad = R"([{"MetricName": "Summary;ipc", "MetricExpr": "instructions / cycles"}])",
            .good = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles", "MetricGroup": "Summary"}
])",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

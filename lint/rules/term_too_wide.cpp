#include <map>
#include <utility>

#include "lint/formula_faults.hpp"

namespace pmetric::rules {
namespace {

class Widths {
 public:
  Widths(const Cpu& cpu, Reporter& report) : cpu_(cpu), report_(report) {}

  void check(std::string_view pmu, std::string_view term, uint64_t value, Location where,
             const Definition& about) {
    if (value <= 1) return;
    const auto [known, added] = widths_.try_emplace({pmu, term});
    if (added) known->second = cpu_.drivers.width(pmu, term);
    const int bits = known->second;
    if (bits == 0 || bits >= 64 || value >> static_cast<unsigned>(bits) == 0) return;
    report_.add(where, about,
                fmt::format("{}={:#x} does not fit the term's {}", term, value, counted(bits, "bit")),
                "check the value against the vendor's manual");
  }

 private:
  const Cpu& cpu_;
  Reporter& report_;
  std::map<std::pair<std::string_view, std::string_view>, int> widths_;
};

void check(const Cpu& cpu, Reporter& report) {
  Widths widths(cpu, report);
  std::string_view lastPmu;
  bool known = false;
  for (const Event& event : cpu.events) {
    // A vendor may list a firmware PMU's events without a Unit, so only x86 is sure to mean its core PMU.
    if (event.pmu != std::exchange(lastPmu, event.pmu))
      known = cpu.architecture->family == "x86" && cpu.drivers.width(event.pmu, "event") > 0;
    for (const Field& field : known ? event.entry->fields : std::span<const Field>()) {
      const std::string_view term = field.key == Key::EventCode ? "event"
                                    : field.key != Key::Unknown && infoOf(field.key).form == ValueForm::Term
                                        ? infoOf(field.key).term
                                        : "";
      if (!term.empty() && term != "period")
        widths.check(event.pmu, term, parseInteger(field.text).value_or(0), field.where(), event);
    }
  }
  for (const Metric& metric : cpu.metrics) {
    forEachCounter(cpu, metric, [&](const Counter& counter, Location where) {
      for (const Term& term : counter.terms)
        widths.check(counter.pmu, term.name, parseInteger(term.value.value_or("")).value_or(0), where,
                     metric);
    });
  }
}

}  // namespace

extern const Rule termTooWide{
    .info =
        {
            .name = "term-too-wide",
            .severity = Severity::Error,
            .summary = "A value does not fit the field of its term.",
            .explanation =
                "perf refuses the event when it is used. The widths are those of the PMU's driver.",
            .cannotSee = "PMUs whose field widths are not in our data, or vary by model.",
            .bad = R"([{"MetricName": "busy", "MetricExpr": "cpu@event\\=0xa8\\,cmask\\=256@"}])",
            .good = R"([{"MetricName": "busy", "MetricExpr": "cpu@event\\=0xa8\\,cmask\\=255@"}])",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

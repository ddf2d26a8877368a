#include "arch/encoding.hpp"
#include "lint/formula_faults.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, const Metric& metric, Reporter& report) {
  forEachCounter(cpu, metric, [&](const Counter& counter, Location where) {
    auto encoding = counter.terms.empty()      ? std::nullopt
                    : counter.event != nullptr ? encodingOf(*counter.event, *cpu.perf)
                                               : Encoding();
    for (size_t at = 0; encoding && at < counter.terms.size(); ++at) {
      const Term& term = counter.terms[at];
      const auto value = term.value ? parseInteger(*term.value) : 1;
      if (!value) continue;
      const uint64_t before = encoding->get(term.name);
      encoding->merge(term.name, *value);
      if ((before | *value) == *value) continue;
      report.add(where, metric,
                 fmt::format("the event already has {0}={1:#x}, so {0}={2:#x} gives {3:#x}", term.name,
                             before, *value, before | *value),
                 "start from an event without that term, or give all terms by number");
    }
  });
}

}  // namespace

extern const Rule mergedTerm{
    .info =
        {
            .name = "merged-term",
            .severity = Severity::Warning,
            .summary = "A formula gives an event a term that the event already sets, and perf ORs the two.",
            .explanation = "perf does not override a term. `cmask=2` on an event that has `cmask=1` means 3.",
            .cannotSee = "Events whose encoding only the kernel knows.",
            .bad = R"([
  {"EventName": "busy", "EventCode": "0xa8", "CounterMask": "1"},
  {"MetricName": "busier", "MetricExpr": "cpu@busy\\,cmask\\=2@"}
])",
            .good = R"([
  {"EventName": "busy", "EventCode": "0xa8", "CounterMask": "1"},
  {"MetricName": "busier", "MetricExpr": "cpu@event\\=0xa8\\,cmask\\=2@"}
])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

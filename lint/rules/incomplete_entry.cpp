#include <algorithm>

#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

bool hasOwnFinding(const Entry& entry) {
  return std::ranges::any_of(entry.fields, [](const Field& field) {
    return field.key == Key::Unknown || field.type != JsonType::String;
  });
}

void checkCompat(const Definition& definition, Reporter& report) {
  if (!definition.system || !definition.text(Key::Compat).empty() || hasOwnFinding(*definition.entry)) return;
  report
      .add(definition.where(), definition, "perf never uses an entry of sys/ that has no Compat",
           "give the PMU's identifier as Compat")
      .severity = Severity::Warning;
}

void checkNames(const Entry& entry, Reporter& report) {
  const Field* expr = entry.find(Key::MetricExpr);
  if (entry.name().empty() && entry.find(Key::CountersNumGeneric) == nullptr &&
      entry.find(Key::CountersNumFixed) == nullptr) {
    if (hasOwnFinding(entry)) return;
    report
        .add(entry.where, entry, "perf drops this entry, as it has no name",
             "give it a MetricName or an EventName")
        .severity = Severity::Warning;
  } else if (expr != nullptr && entry.find(Key::MetricName) == nullptr &&
             entry.find(Key::ArchStdEvent) == nullptr && !hasOwnFinding(entry)) {
    report
        .add(expr->whereKey(), entry, "perf drops this event's MetricExpr, as there is no MetricName",
             "name the metric, or remove the formula")
        .severity = Severity::Note;
  }
}

void check(const Cpu& cpu, Reporter& report) {
  for (const Event& event : cpu.events) checkCompat(event, report);
  for (const Metric& metric : cpu.metrics) {
    checkCompat(metric, report);
    if (metric.expr.syntax || hasOwnFinding(*metric.entry) ||
        (metric.standard == nullptr && metric.field(Key::ArchStdEvent) != nullptr))
      continue;
    report.add(metric.where(), metric, "the metric has no formula", "give it a MetricExpr");
  }
  for (const JsonFile* file : cpu.files) {
    for (const Entry& entry : file->entries) {
      if (!file->describesGroups()) checkNames(entry, report);
    }
  }
}

}  // namespace

extern const Rule incompleteEntry{
    .info =
        {
            .name = "incomplete-entry",
            .severity = Severity::Error,
            .summary = "An entry lacks a key that the rest of it needs.",
            .explanation = "A MetricName without a MetricExpr stops the build. perf drops an entry with no "
                           "name, and never uses one in `sys/` that has no Compat.",
            .cannotSee = "Entries with a misspelt key or a wrong type, which have a finding of their own.",
            .bad = R"([{"MetricName": "ipc"}])",
            .good = R"([{"MetricName": "ipc", "MetricExpr": "instructions / cycles"}])",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

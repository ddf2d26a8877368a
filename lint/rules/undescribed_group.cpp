

#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const Cpu& cpu, Reporter& report) {
  auto known = cpu.describedGroups();
  if (!known) return;
  for (const Metric& metric : cpu.metrics) {
    for (const std::string_view group : metric.groups) {
      if (group.empty() || group.starts_with("Default") || !known->insert(group).second) continue;
      report.add(metric.field(Key::MetricGroup)->where(group), metric,
                 fmt::format("metricgroups.json does not describe the group '{}'", clip(group)),
                 "add it there");
    }
  }
}

}  // namespace

extern const Rule undescribedGroup{
    .info =
        {
            .name = "undescribed-group",
            .severity = Severity::Note,
            .summary = "A group is missing from its CPU's metricgroups.json.",
            .explanation =
                "`perf list` then shows the group without a description. CPUs with no such file are "
                "left alone. The finding is on the group's first member.",
            .cannotSee = "Descriptions in other CPUs' files, which perf merges into one table.",
            .bad = R"({"Other": "Another group"})",
            .good = R"({"Summary": "Where to start"})",
            .exampleFile = "x86/example/metricgroups.json",
        },
    .onCpu = check,
};

}  // namespace pmetric::rules

#include "lint/lint.hpp"

#include <fmt/format.h>

#include <thread>

#include "cli/commands.hpp"
#include "cli/output/report_formats.hpp"

namespace pmetric {

ExitStatus runLint(const Options& options, Console& console) {
  const DiskFiles disk;
  LoadOptions load{
      .workingDirectory = console.workingDirectory, .cpus = options.cpus, .cpuid = options.cpuid};
  load.jobs = options.jobs > 0 ? options.jobs : std::max(std::thread::hardware_concurrency(), 1U);
  for (const std::string& path : options.paths) load.paths.push_back(console.resolve(path));
  if (load.paths.empty()) load.paths.push_back(treeAround(disk, console.workingDirectory));
  if (!options.perf.empty()) load.perf = &perfNamed(options.perf);
  if (!options.events.empty()) load.events = console.resolve(options.events);
  const Tree& tree = console.keep(loadTree(disk, load));
  const Selection selection(options.metrics);
  selection.requireMatches(tree);

  LintResult result =
      lint(tree,
           {selection, [&](const RuleInfo& rule) { return options.notes || rule.severity != Severity::Note; },
            load.jobs});
  Report report{.perf = tree.perf->name,
                .cpus = tree.cpus.size(),
                .findings = std::move(result.findings),
                .notChecked = tree.skipped};
  if (!options.notes)
    std::erase_if(report.findings, [](const Finding& finding) { return finding.severity == Severity::Note; });
  for (const Cpu& cpu : tree.cpus) {
    report.metrics +=
        std::ranges::count_if(cpu.metrics, [&](const Metric& metric) { return selection.picks(metric); });
    report.events += cpu.events.size();
  }
  if (report.metrics + report.events + report.findings.size() == 0)
    throw Refusal("nothing to check: found no metric and no event");
  for (const auto& [reason, count] : result.uncheckedNames)
    report.notChecked.push_back(fmt::format("{}, as {}", counted(count, "name"), reason));
  if (options.format == "json") {
    writeJsonReport(console.out, report);
  } else {
    writeTextReport(console.out, report, Palette(console.colour));
  }
  return report.count(Severity::Error) + report.count(Severity::Warning) > 0 ? Findings : Clean;
}

}  // namespace pmetric

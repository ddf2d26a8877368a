#include <fmt/format.h>

#include "arch/selection.hpp"
#include "cli/analysis.hpp"
#include "cli/commands.hpp"
#include "cli/loading.hpp"
#include "cli/output/report_formats.hpp"
#include "cli/write_file.hpp"

namespace pmetric {
namespace {

void dumpScripts(const Report& report, const Path& folder) {
  std::filesystem::create_directories(folder);
  for (const auto& [label, script] : report.scripts) {
    // Names come from the user's files, and must not lead out of the folder or run past a file name's length.
    std::string name = label.size() > 200 ? label.substr(0, 100) + label.substr(label.size() - 100) : label;
    std::ranges::replace_if(name, [](char c) { return !isLetter(c) && !isDigit(c) && c != '_'; }, '-');
    writeFile(folder / (name + ".smt2"), script);
  }
}

ExitStatus statusOf(const Report& report, const std::string& failOn) {
  const bool undecided = report.count(Verdict::Unknown) > 0 || !report.notChecked.empty();
  const bool fails = report.count(Severity::Error) > 0 ||
                     (failOn != "error" && report.count(Severity::Warning) > 0) ||
                     (failOn == "unknown" && undecided);
  return fails ? Findings : Clean;
}

ExitStatus runStages(Stages stages, const Options& options, Console& console) {
  const DiskFiles disk;
  LoadOptions load = loadOptions(options, console);
  const Config config = Config::load(disk, options.config.empty() ? Path() : console.resolve(options.config),
                                     load.paths, console.workingDirectory);
  if (stages.lint && (options.notes || !options.like.empty())) {
    load.alsoLoad = [&](const ArchitectureFolder& architecture, const CpuFolder& cpu) {
      return options.like.empty() || namesCpu(options.like, cpuName(architecture, cpu));
    };
  }
  if (config.kernel) load.kernel = &*config.kernel;
  Tree& tree = console.keep(loadTree(disk, load));
  Selection(options.metrics).requireMatches(tree);
  Report& report = console.keep(analyse(tree, stages, options, config, load.jobs, console));
  if (report.findings.empty() &&
      (stages.lint ? report.metrics + report.events : report.results.size()) == 0) {
    throw Refusal(stages.lint ? "nothing to check: found no metric and no event"
                              : "nothing to check: found no metric without an error");
  }
  if (!options.notes)
    std::erase_if(report.findings, [](const Finding& finding) { return finding.severity == Severity::Note; });
  report.listsResults = options.results || !options.metrics.empty() || !options.claims.empty();
  if (!options.dumpSmt.empty()) dumpScripts(report, console.resolve(options.dumpSmt));
  if (options.format == "json") {
    writeJsonReport(console.out, report);
  } else {
    writeTextReport(console.out, report, Palette(console.colour));
  }
  return statusOf(report, options.failOn);
}

}  // namespace

ExitStatus runCheck(const Options& options, Console& console) {
  return runStages({.lint = true, .verify = true}, options, console);
}

ExitStatus runLint(const Options& options, Console& console) {
  return runStages({.lint = true}, options, console);
}

ExitStatus runVerify(const Options& options, Console& console) {
  return runStages({.verify = true}, options, console);
}

}  // namespace pmetric

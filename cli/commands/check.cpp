#include <fmt/format.h>

#include "arch/selection.hpp"
#include "cli/commands.hpp"
#include "cli/gate/gate.hpp"
#include "cli/gate/known_findings.hpp"
#include "cli/linked_files.hpp"
#include "cli/loading.hpp"
#include "cli/output/patch.hpp"
#include "cli/output/report_formats.hpp"
#include "cli/rule_catalogue.hpp"
#include "cli/write_file.hpp"
#include "lint/fix.hpp"

namespace pmetric {
namespace {

/// A formula shows one syntax error at a time, so one fix can bring the next to light.
constexpr int mostFixRounds = 200;

void dumpScripts(const Report& report, const Path& folder) {
  std::filesystem::create_directories(folder);
  for (const auto& [label, script] : report.scripts) {
    // Names come from the user's files, and must not lead out of the folder or run past a file name's length.
    std::string name = label.size() > 200 ? label.substr(0, 100) + label.substr(label.size() - 100) : label;
    std::ranges::replace_if(name, [](char c) { return !isLetter(c) && !isDigit(c) && c != '_'; }, '-');
    writeFile(folder / (name + ".smt2"), script);
  }
}

/// Makes every safe fix in memory, those of notes too, and returns how many.
size_t fixInMemory(EditedFiles& files, Job job) {
  job.verifies = false;
  job.options.notes = true;
  job.load.alsoLoad = nullptr;
  job.options.like.clear();
  size_t all = 0;
  for (int round = 0; round < mostFixRounds; ++round) {
    Tree tree = job.loadFrom(files);
    Report report = analyse(tree, job);
    applyPolicy(report, tree, job);
    const size_t made = files.fix(tree, report.findings);
    if (made == 0) break;
    requireLinksAgree(tree, files.edited());
    all += made;
  }
  return all;
}

Report judge(Job& job, const FileSystem& files, Gate* gate) {
  bool anyCpu = false;
  if (gate != nullptr) gate->narrow(job.load, job.config, job.options);
  if (job.load.wanted) {
    job.load.wanted = [&anyCpu, affected = job.load.wanted](const ArchitectureFolder& architecture,
                                                            const CpuFolder& cpu) {
      anyCpu = true;
      return affected(architecture, cpu);
    };
  }
  Tree& tree = job.console->keep(job.loadFrom(files));
  if (const Selection selection(job.options.metrics); selection.unmatched({&tree})) {
    // The name may be one of a CPU that the change does not reach.
    Job whole = job;
    whole.load.wanted = nullptr;
    selection.requireMatches({job.load.wanted ? &job.console->keep(whole.loadFrom(files)) : &tree});
  }
  Report report = analyse(tree, job);
  // A change that reaches no CPU is a pass, as is one to files that we knowingly leave out.
  const bool excused = anyCpu || (job.options.preCommit && !tree.skipped.empty());
  if (!excused && report.findings.empty() &&
      (job.lints ? report.metrics + report.events : report.results.size()) == 0) {
    throw Refusal(job.lints ? "nothing to check: found no metric and no event"
                            : "nothing to check: found no metric without an error");
  }
  applyPolicy(report, tree, job);
  if (gate != nullptr) gate->keepNew(report, tree, job);
  applyBaseline(report, tree, job);

  return report;
}

ExitStatus runJob(Job job) {
  const Options& options = job.options;
  Console& console = *job.console;
  const ReportWriter writer(options, console);
  job.load = loadOptions(options, console);
  const std::unique_ptr<Gate> gate = Gate::open(options, job.load);
  const DiskFiles disk;
  EditedFiles files(gate ? gate->files() : disk);
  job.config = configFor(options, job.load.paths, console, files);
  if (job.lints && (job.runs(*ruleNamed("odd-one-out")) || !options.like.empty())) {
    job.load.alsoLoad = [&](const ArchitectureFolder& architecture, const CpuFolder& cpu) {
      return options.like.empty() || namesCpu(options.like, cpuName(architecture, cpu));
    };
  }
  const size_t fixes = options.fix ? fixInMemory(files, job) : 0;
  Report& report = console.keep(judge(job, files, gate.get()));
  if (options.dryRun) {
    console.out << patchFor(files.edited(), console.workingDirectory);
    return fixes > 0 || report.fails(options.failOn) ? Findings : Clean;
  }
  writeFiles(files.edited());
  report.fixed = fixes;
  report.listsResults = options.results || !options.metrics.empty() || !options.claims.empty();
  if (!options.dumpSmt.empty()) dumpScripts(report, console.resolve(options.dumpSmt));
  writer.write(report);
  return report.fails(options.failOn) ? Findings : Clean;
}

}  // namespace

ExitStatus runCheck(const Options& options, Console& console) {
  return runJob({.lints = true, .verifies = true, .options = options, .console = &console});
}

ExitStatus runLint(const Options& options, Console& console) {
  return runJob({.lints = true, .options = options, .console = &console});
}

ExitStatus runVerify(const Options& options, Console& console) {
  return runJob({.verifies = true, .options = options, .console = &console});
}

}  // namespace pmetric

#include "cli/gate/known_findings.hpp"

#include <fmt/format.h>

#include "arch/reporter.hpp"
#include "cli/rule_catalogue.hpp"
#include "cli/write_file.hpp"
#include "lint/baseline.hpp"

namespace pmetric {
namespace {

constexpr const char* baselineName = "pmetric-baseline.toml";

/// Which findings a run would have given, had they been there. What it says nothing about is not gone.
class Coverage {
 public:
  /// `folder` is that of the file whose entries are asked about.
  Coverage(const Tree& tree, const Job& job, const Path& folder) : tree_(tree), job_(job) {
    const auto takesInAll = [&](const Path& path) {
      return isWithin(folder, path) || std::ranges::any_of(tree.architectures, [&](const Architecture& one) {
               return one.path != path && isWithin(one.path, path);
             });
    };
    everyCpu_ = job.load.cpus.empty() && job.load.cpuid.empty() && !job.load.wanted &&
                std::ranges::any_of(job.load.paths, takesInAll) && std::ranges::all_of(tree.cpus, isRead);
  }

  bool hasRule(std::string_view name) const {
    const RuleInfo* rule = ruleNamed(name);
    return job_.options.metrics.empty() && (rule == nullptr || job_.runs(*rule));
  }

  bool hasCpu(const auto& isMeant) const {
    return everyCpu_ || std::ranges::any_of(tree_.cpus, [&](const Cpu& cpu) {
             return cpu.chosen && cpu.context.empty() && isRead(cpu) && isMeant(cpu.name);
           });
  }

 private:
  static bool isRead(const Cpu& cpu) {
    const auto isBroken = [](const JsonFile* file) { return file->error.has_value(); };
    return std::ranges::none_of(cpu.files, isBroken) &&
           std::ranges::none_of(cpu.architecture->standardFiles, isBroken);
  }

  const Tree& tree_;
  const Job& job_;
  bool everyCpu_ = false;
};

Path baselinePath(const Job& job) {
  if (!job.options.baseline.empty()) return job.console->resolve(job.options.baseline);
  const Path& first = job.load.paths.front();
  Path nearest = Config::nearest(DiskFiles(), first, baselineName);
  if (!nearest.empty() || !job.options.updateBaseline) return nearest;
  if (!job.config.path.empty() && isWithin(first, job.config.path.parent_path()))
    return job.config.path.parent_path() / baselineName;
  return (isWithin(first, job.load.workingDirectory) ? job.load.workingDirectory
          : DiskFiles().isFile(first)                ? first.parent_path()
                                                     : first) /
         baselineName;
}

}  // namespace

void applyPolicy(Report& report, const Tree& tree, const Job& job) {
  const Policy& policy = job.config.policy;
  std::vector<const Policy::Waiver*> unused;
  report.waived = policy.waive(report.findings, unused);
  const Coverage coverage(tree, job, job.config.path.parent_path());
  for (const Policy::Waiver* waiver : unused) {
    const bool namesOneCpu = !waiver->cpu.empty() && waiver->cpu.find_first_of("*?[") == std::string::npos;
    if (!coverage.hasRule(waiver->rule) ||
        !coverage.hasCpu([&](const std::string& cpu) { return namesOneCpu && waiver->covers(cpu); }))
      continue;
    Reporter(unusedWaiver, "", report.findings)
        .add(waiver->where, waiver->name, fmt::format("this waiver of {} matches no finding", waiver->rule),
             "remove it");
  }
  policy.grade(report.findings, job.load.workingDirectory);
  if (!job.options.notes)
    std::erase_if(report.findings, [](const Finding& finding) { return finding.severity == Severity::Note; });
}

void applyBaseline(Report& report, const Tree& tree, const Job& job) {
  const Path path = baselinePath(job);
  if (path.empty()) return;
  const DiskFiles disk;
  Baseline baseline = job.options.updateBaseline && !disk.isFile(path)
                          ? Baseline()
                          : Baseline(readToml(disk, path, job.load.workingDirectory));
  const Coverage coverage(tree, job, path.parent_path());
  const auto covered = [&](std::string_view rule, std::string_view cpu) {
    return coverage.hasRule(rule) && coverage.hasCpu([&](const std::string& name) { return name == cpu; });
  };
  if (job.options.updateBaseline) {
    baseline.update(report.findings, covered);
    writeFile(path, baseline.text());
  }
  report.baseline = displayPath(path, job.load.workingDirectory);
  report.baselined = baseline.absorb(report.findings, covered, report.stale);
}

}  // namespace pmetric

#include "cli/gate/gate.hpp"

#include <cstdlib>

#include "cli/output/terminal.hpp"

namespace pmetric {
namespace {

/// What a finding is, wherever in the files it stands.
using Identity = std::tuple<std::string, std::string_view, Severity, std::string, std::string, std::string>;

Identity identityOf(const Finding& finding, std::string cpu) {
  return {std::move(cpu), finding.rule, finding.severity, finding.pmu, finding.name, finding.message};
}

/// A path that the base lacks stands for the folder that it has since appeared in.
std::vector<Path> pathsIn(const FileSystem& files, const std::vector<Path>& paths) {
  std::set<Path> existing;
  for (Path path : paths) {
    while (files.kind(path) == FileSystem::Kind::Missing) path = path.parent_path();
    existing.insert(path);
  }
  return {existing.begin(), existing.end()};
}

}  // namespace

std::unique_ptr<Gate> Gate::open(const Options& options, const LoadOptions& load) {
  if (options.base.empty() && !options.staged && !options.preCommit) return nullptr;
  const Repository repository = Repository::around(load.paths.front(), load.workingDirectory);
  for (const Path& path : load.paths) {
    if (!isWithin(path, repository.top()))
      throw Refusal(path.string() + " is not in the same git work tree as the first path");
  }
  if (!options.preCommit)
    return std::make_unique<Gate>(repository, options.base.empty() ? "HEAD" : options.base, options.staged,
                                  load.paths);
  const char* from = std::getenv("PRE_COMMIT_FROM_REF");
  const char* to = std::getenv("PRE_COMMIT_TO_REF");
  if (from != nullptr && to != nullptr)
    return std::make_unique<Gate>(repository, repository.mergeBase(from, to), false, load.paths);
  // In a commit, pre-commit names only staged files. Any other means --all-files or --files, where all is
  // reported.
  auto gate = std::make_unique<Gate>(repository, "HEAD", true, load.paths);
  return std::ranges::all_of(load.paths, [&](const Path& path) { return gate->change_->touches(path); })
             ? std::move(gate)
             : nullptr;
}

Gate::Gate(const Repository& repository, std::string base, bool staged, const std::vector<Path>& paths)
    : base_(std::move(base)) {
  const std::string tree = repository.requireTree(base_);
  before_ = Snapshot::ofTree(repository, tree, paths);
  if (staged) index_ = Snapshot::ofIndex(repository, paths);
  change_.emplace(*before_, files(),
                  staged ? before_->differences(*index_) : repository.modifiedSince(tree, paths));
}

void Gate::narrow(LoadOptions& load, const Config& config, const Options& options) {
  const Path oldConfig = options.config.empty() ? Config::nearest(*before_, load.paths.front()) : config.path;
  // These can change what is found on any CPU.
  const bool everything = load.events || !options.like.empty() || oldConfig != config.path ||
                          (!config.path.empty() && change_->touches(config.path));
  if (!everything)
    load.wanted = [this](const ArchitectureFolder& architecture, const CpuFolder& cpu) {
      return change_->affects(architecture, cpu);
    };
}

std::vector<Finding> Gate::findingsInBase(const Report& report, const Tree& tree, const Job& job,
                                          std::set<std::string>& cpusInBase) const {
  std::set<std::string> faulty;
  for (const Finding& finding : report.findings) faulty.insert(finding.cpu);
  Job old = job;
  old.load.paths = pathsIn(*before_, job.load.paths);
  // A CPU that the base lacks may have had another folder, anywhere in its architecture.
  for (const Cpu& cpu : tree.cpus) {
    if (cpu.chosen && !before_->isFolder(cpu.path) && cpu.architecture->mapfile &&
        before_->isFolder(cpu.architecture->path))
      old.load.paths.push_back(cpu.architecture->path);
  }
  old.load.perf = tree.perf;
  old.load.cpus.clear();
  old.load.cpuid.clear();
  old.load.wanted = [&](const ArchitectureFolder& architecture, const CpuFolder& cpu) {
    const bool stays = files().isFolder(cpu.path);
    if (stays) cpusInBase.insert(cpuName(architecture, cpu));
    return !stays || faulty.contains(cpuName(architecture, cpu));
  };
  old.options.dumpSmt.clear();
  try {
    old.config = Config::load(
        *before_,
        job.options.config.empty() ? Config::nearest(*before_, old.load.paths.front()) : job.config.path,
        job.load.workingDirectory);
  } catch (const Refusal&) {
    // The change may be what mends the configuration, or brings it in.
    old.config = {};
  }
  // Today's severities judge both states, so that raising one does not make an old fault new.
  old.config.policy = job.config.policy;
  try {
    Tree& oldTree = job.console->keep(old.loadFrom(*before_));
    Report oldReport = analyse(oldTree, old);
    job.config.policy.grade(oldReport.findings, job.load.workingDirectory);
    return oldReport.findings;
  } catch (const Refusal& refusal) {
    job.console->err << "pmetric: every finding counts as new, as the base cannot be checked: "
                     << printable(refusal.what()) << '\n';
    return {};
  }
}

void Gate::keepNew(Report& report, const Tree& tree, const Job& job) const {
  report.base = base_;
  if (report.findings.empty()) return;
  std::set<std::string> cpusInBase;
  std::vector<Finding> old = findingsInBase(report, tree, job, cpusInBase);
  for (const Architecture& architecture : tree.architectures) cpusInBase.insert(architecture.name);
  // A folder that only one state has may be a rename, so its findings go by no CPU's name.
  std::map<Identity, size_t> known;
  const auto identify = [&](const Finding& finding) {
    return identityOf(finding, cpusInBase.contains(finding.cpu) ? finding.cpu : "");
  };
  for (const Finding& finding : old) ++known[identify(finding)];
  std::erase_if(report.findings, [&](const Finding& finding) {
    const auto found = known.find(identify(finding));
    if (found == known.end() || found->second == 0) return false;
    --found->second;
    ++report.old;
    return true;
  });
}

}  // namespace pmetric

#include "verify/symbolic/diff.hpp"

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/config.hpp"
#include "cli/git/change.hpp"
#include "cli/git/snapshot.hpp"
#include "cli/loading.hpp"
#include "cli/output/diff_formats.hpp"
#include "cli/output/text.hpp"
#include "cli/vendor_input.hpp"
#include "convert/import/readers.hpp"

namespace pmetric {
namespace {

/// OLD or NEW: a path in the work tree or in a revision, perhaps narrowed to one CPU.
struct Side {
  Path path;
  /// False where the path is only the tree around the working directory.
  bool namesPath = false;
  std::string cpu;
  std::optional<Repository> repository;
  std::string tree;
  std::unique_ptr<Snapshot> snapshot;
  DiskFiles disk;

  const FileSystem& files() const { return snapshot ? static_cast<const FileSystem&>(*snapshot) : disk; }
};

bool hasCpu(const Path& tree, const std::string& name) {
  const Layout layout = findLayout(DiskFiles(), {tree}, false);
  return std::ranges::any_of(layout.architectures, [&](const ArchitectureFolder& architecture) {
    return std::ranges::any_of(
        architecture.cpus, [&](const CpuFolder& cpu) { return namesCpu(name, cpuName(architecture, cpu)); });
  });
}

/// A word is a path if there is one, else a CPU if the tree has one, and else a revision.
Side sideFor(const std::string& word, const Path& near, const Console& console) {
  Side side{.path = treeAround(DiskFiles(), console.workingDirectory)};
  if (word.empty()) return side;
  if (std::filesystem::exists(console.resolve(word)))
    return {.path = console.resolve(word), .namesPath = true};
  if (hasCpu(side.path, word)) return {.path = side.path, .namesPath = true, .cpu = word};
  try {
    side.repository = Repository::around(near, console.workingDirectory);
  } catch (const Refusal&) {
    throw Refusal(fmt::format(
        "'{}' is no path and no CPU, and there is no git repository here for it to be a revision of", word));
  }
  const size_t colon = word.find(':');
  if (contains(word.substr(0, colon), "..") && !word.starts_with('.'))
    throw Refusal(fmt::format("'{}' is a range; give its two revisions apart, as OLD and NEW", word));
  side.tree = side.repository->requireTree(word.substr(0, colon));
  if (colon != std::string::npos) {
    // As in git, the path is from the top of the repository unless it starts with a dot.
    const std::string path = word.substr(colon + 1);
    side.path = console.resolve(path.starts_with('.') ? Path(path) : side.repository->top() / path);
    side.namesPath = true;
  }
  return side;
}

/// Between two states of one place in a repository, git says which CPUs need not be read.
std::optional<Change> changeBetween(const Side& before, const Side& after) {
  if (before.path != after.path || before.cpu != after.cpu || (!before.snapshot && !after.snapshot))
    return std::nullopt;
  const Side& revision = before.snapshot ? before : after;
  return Change(before.files(), after.files(),
                before.snapshot && after.snapshot
                    ? before.snapshot->differences(*after.snapshot)
                    : revision.repository->modifiedSince(revision.tree, {revision.path}));
}

/// A vendor's file that is compared with one CPU of a tree takes its events, and its model, from that CPU.
std::optional<Path> eventsFor(const Side& side, const Side& other, const LoadOptions& load) {
  if (load.events || !isVendorInput(side.files(), side.path) || isVendorInput(other.files(), other.path))
    return load.events;
  std::vector<Path> folders;
  for (const ArchitectureFolder& architecture : findLayout(DiskFiles(), {other.path}, false).architectures) {
    for (const CpuFolder& cpu : architecture.cpus) {
      if (cpu.chosen && (other.cpu.empty() || namesCpu(other.cpu, cpuName(architecture, cpu))))
        folders.push_back(cpu.path);
    }
  }
  return folders.size() == 1 ? std::optional(folders[0]) : std::nullopt;
}

Tree loadSide(const Side& side, const Side& other, LoadOptions load, const Options& options) {
  load.events = eventsFor(side, other, load);
  load.paths.clear();
  if (side.files().kind(side.path) != FileSystem::Kind::Missing) load.paths = {side.path};
  if (!side.cpu.empty()) load.cpus = {side.cpu};
  Tree tree = loadAnyFormat(side.files(), load, options);
  for (const auto& file : tree.files) {
    const auto isUsed = [&](const Cpu& cpu) {
      return std::ranges::find(cpu.files, file.get()) != cpu.files.end() ||
             cpu.architecture->path == file->path.parent_path();
    };
    // Its metrics would pass for removed or added.
    if (file->error && std::ranges::any_of(tree.cpus, isUsed))
      throw Refusal(fmt::format("{}: {}", placeOf({&file->source, file->error->span}), file->error->message));
  }
  return tree;
}

}  // namespace

ExitStatus runDiff(const Options& options, Console& console) {
  Side after = sideFor(options.after, console.workingDirectory, console);
  Side before = sideFor(options.before, after.namesPath ? after.path : console.workingDirectory, console);
  if (options.after.empty() && !before.repository)
    throw Refusal("diff needs OLD and NEW, unless OLD is a git revision");
  // A bare revision stands for the other side's path in that revision.
  for (auto [side, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
    const Side& inGit = side->repository ? *side : *other;
    if (!side->namesPath && other->namesPath && isWithin(other->path, inGit.repository->top()))
      std::tie(side->path, side->cpu) = std::tie(other->path, other->cpu);
  }
  for (Side* side : {&before, &after}) {
    if (side->repository) side->snapshot = Snapshot::ofTree(*side->repository, side->tree, {side->path});
  }

  LoadOptions load = loadOptions(options, console);
  const Config config = configFor(options, {after.path}, console);
  if (config.kernel) load.kernel = &*config.kernel;
  const std::optional<Change> change = load.events ? std::nullopt : changeBetween(before, after);
  size_t passedOver = 0;
  load.wanted = [&](const ArchitectureFolder& architecture, const CpuFolder& cpu) {
    const bool affected = !change || change->affects(architecture, cpu);
    passedOver += affected ? 0 : 1;
    return affected;
  };
  const Tree& old = console.keep(loadSide(before, after, load, options));
  const Tree& now = console.keep(loadSide(after, before, load, options));
  if (passedOver == 0 && ((old.cpus.empty() && !before.snapshot) || (now.cpus.empty() && !change) ||
                          old.cpus.size() + now.cpus.size() == 0)) {
    throw Refusal(fmt::format("nothing to compare: found no CPU in {}",
                              old.cpus.empty() ? options.before : options.after));
  }
  const Selection selection(options.metrics);
  if (selection.unmatched({&old, &now})) {
    // The name may be one of a CPU that the change does not reach.
    load.wanted = nullptr;
    selection.requireMatches({&console.keep(loadSide(before, after, load, options)),
                              &console.keep(loadSide(after, before, load, options))});
  }

  const auto isOneCpu = [](const Tree& tree) {
    return tree.cpus.size() == 1 && (tree.provenance || !tree.cpus[0].architecture->chosen);
  };
  const Diff& diff = console.keep(diffTrees(old, now, isOneCpu(old) && isOneCpu(now), selection, load.jobs));
  if (options.format == "json") {
    writeDiffJson(console.out, diff);
  } else if (options.format == "markdown") {
    writeDiffMarkdown(console.out, diff);
  } else {
    writeDiffText(console.out, diff, Palette(console.colour));
  }
  return std::ranges::any_of(diff.changes,
                             [](const MetricChange& one) { return one.kind <= MetricChange::Kind::Unknown; })
             ? Findings
             : Clean;
}

}  // namespace pmetric

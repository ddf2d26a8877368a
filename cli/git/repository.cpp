#include "cli/git/repository.hpp"

#include <fmt/format.h>

#include "arch/layout.hpp"
#include "grammar/finding.hpp"
#include "grammar/text.hpp"

namespace pmetric {

Repository Repository::around(const Path& path, const Path& workingDirectory) {
  Path folder = path;
  while (!std::filesystem::is_directory(folder)) folder = folder.parent_path();
  Path nearest = folder;
  while (nearest.has_relative_path() && !std::filesystem::exists(nearest / ".git"))
    nearest = nearest.parent_path();
  // A hook's GIT_DIR and GIT_INDEX_FILE are about the repository of the working directory, and no other.
  const bool ownsEnvironment = isWithin(workingDirectory, nearest);
  const auto process = Repository(ownsEnvironment ? workingDirectory : folder, ownsEnvironment)
                           .start({"rev-parse", "--show-toplevel"});
  const auto output = process->finish();
  if (!output || !isWithin(path, output->substr(0, output->size() - 1))) {
    throw Refusal(fmt::format("{} is not in a git work tree that can be read: {}", path.string(),
                              process->complaint()));
  }
  return {output->substr(0, output->size() - 1), ownsEnvironment};
}

std::unique_ptr<Process> Repository::start(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(),
                   {"git", "-C", top_.string(), "--literal-pathspecs", "--no-optional-locks"});
  static const std::vector<std::string> ofHook{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                                               "GIT_OBJECT_DIRECTORY"};
  return std::make_unique<Process>(std::move(arguments),
                                   ownsEnvironment_ ? std::vector<std::string>() : ofHook);
}

std::optional<std::string> Repository::line(std::vector<std::string> arguments) const {
  const auto output = start(std::move(arguments))->finish();
  return output ? std::optional<std::string>(trim(*output)) : std::nullopt;
}

std::optional<std::string> Repository::treeOf(const std::string& revision) const {
  return line({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{tree}"});
}

std::string Repository::requireTree(const std::string& revision) const {
  if (auto tree = treeOf(revision)) return *tree;
  if (revision == "HEAD") return {};
  if (line({"rev-parse", "--is-shallow-repository"}) == "true") {
    throw Refusal(fmt::format(
        "this shallow clone lacks the revision '{}'; fetch it, or all history with 'git fetch --unshallow'",
        revision));
  }
  throw Refusal(fmt::format("git knows no revision '{}'; check its spelling, or fetch it", revision));
}

std::string Repository::mergeBase(const std::string& first, const std::string& second) const {
  return line({"merge-base", "--end-of-options", first, second}).value_or(first);
}

// Listing all of a kernel would take longer than the rest of the job. Other repositories are taken whole.
std::set<std::string> Repository::scopesOf(const std::vector<Path>& paths) const {
  std::set<std::string> scopes;
  const auto add = [&](const Path& path) {
    if (isWithin(path, top_)) scopes.insert(path.lexically_relative(top_).string());
  };
  for (const Path& path : paths) {
    const std::optional<Path> arch = kernelArchFolder(DiskFiles(), path);
    if (!arch || !isWithin(*arch, top_)) return {"."};
    add(*arch);
    for (Path above = arch->parent_path(); isWithin(above, top_) && above.has_relative_path();
         above = above.parent_path()) {
      for (const char* name : {"Makefile", "pmetric.toml"}) add(above / name);
    }
  }
  return scopes;
}

std::string Repository::runOn(std::vector<std::string> arguments, const std::vector<Path>& paths) const {
  arguments.emplace_back("--");
  for (const std::string& scope : scopesOf(paths)) arguments.push_back(scope);
  const auto process = start(arguments);
  auto output = process->finish();
  if (!output) throw Refusal(fmt::format("git {} failed: {}", arguments[0], process->complaint()));
  return std::move(*output);
}

std::set<Path> Repository::modifiedSince(const std::string& tree, const std::vector<Path>& paths) const {
  std::set<Path> modified;
  if (tree.empty()) return modified;
  // This trusts the index's times and sizes, so it may name a file that was only touched, but misses none.
  const std::string names =
      runOn({"diff-index", "--name-only", "-z", "--no-renames", "--ignore-submodules", tree}, paths);
  for (const std::string_view name : split(names, '\0')) {
    if (!name.empty()) modified.insert(top_ / name);
  }
  return modified;
}

}  // namespace pmetric

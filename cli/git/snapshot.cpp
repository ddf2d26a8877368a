#include "cli/git/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/finding.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

constexpr int mostLinks = 8;

/// Calls `visit` with the three words before the tab of each record, and the name after it.
void forEachRecord(std::string_view listing, const auto& visit) {
  for (const std::string_view record : split(listing, '\0')) {
    const size_t tab = record.find('\t');
    if (tab != std::string_view::npos) visit(split(record.substr(0, tab), ' '), record.substr(tab + 1));
  }
}

}  // namespace

std::unique_ptr<Snapshot> Snapshot::ofTree(const Repository& repository, const std::string& tree,
                                           const std::vector<Path>& paths) {
  auto snapshot = std::make_unique<Snapshot>(repository);
  if (tree.empty()) return snapshot;
  forEachRecord(
      repository.runOn({"ls-tree", "-r", "-z", tree}, paths),
      [&](const auto& words, std::string_view name) { snapshot->add(words.at(0), words.at(2), name); });
  return snapshot;
}

std::unique_ptr<Snapshot> Snapshot::ofIndex(const Repository& repository, const std::vector<Path>& paths) {
  auto snapshot = std::make_unique<Snapshot>(repository);
  forEachRecord(repository.runOn({"ls-files", "--stage", "-z"}, paths),
                [&](const auto& words, std::string_view name) {
                  if (words.at(2) != "0" && (name.ends_with(".json") || name.ends_with(".csv")))
                    throw Refusal(fmt::format("{} has a merge conflict; resolve it first", name));
                  snapshot->add(words.at(0), words.at(1), name);
                });
  return snapshot;
}

void Snapshot::add(std::string_view mode, std::string_view id, std::string_view name) {
  constexpr std::string_view submodule = "160000";
  constexpr std::string_view link = "120000";
  const std::string path = (repository_.top() / name).string();
  if (mode != submodule) contents[path] = id;
  if (mode == link) links_.insert(path);
}

FileSystem::Kind Snapshot::kind(const Path& path) const {
  return isOutside(path) || path == repository_.top() ? DiskFiles().kind(path) : MemoryFiles::kind(path);
}

std::vector<FileSystem::Item> Snapshot::list(const Path& folder) const {
  return isOutside(folder) ? DiskFiles().list(folder) : MemoryFiles::list(folder);
}

tl::expected<std::string, std::string> Snapshot::read(const Path& file) const {
  Path path = file;
  for (int followed = 0; followed < mostLinks; ++followed) {
    if (isOutside(path)) return DiskFiles().read(path);
    const auto id = MemoryFiles::read(path);
    auto bytes = id ? readObject(*id) : id;
    if (!bytes || !links_.contains(path.string())) return bytes;
    path = (path.parent_path() / *bytes).lexically_normal();
  }
  return tl::unexpected(std::generic_category().message(ELOOP));
}

tl::expected<std::string, std::string> Snapshot::readObject(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  if (!objects_) objects_ = repository_.start({"cat-file", "--batch"});
  const std::string header = objects_->send(id + "\n") ? objects_->readLine() : "";
  const auto size = parseInteger(std::string_view(header).substr(header.rfind(' ') + 1));
  if (size && *size > maxFileBytes) {
    objects_.reset();
    return tl::unexpected(tooLargeMessage());
  }
  auto bytes = size ? objects_->readBytes(*size + 1) : std::nullopt;
  // To go on without the file would make old faults look new, or hide new ones.
  if (!bytes)
    throw Refusal(fmt::format("git cannot read the object {}; in a partial clone, fetch it first", id));
  bytes->pop_back();
  return std::move(*bytes);
}

std::set<Path> Snapshot::differences(const Snapshot& other) const {
  std::vector<std::pair<std::string, std::string>> apart;
  std::ranges::set_symmetric_difference(contents, other.contents, std::back_inserter(apart));
  std::set<Path> paths;
  for (const auto& entry : apart) paths.insert(entry.first);
  return paths;
}

}  // namespace pmetric

#include "arch/file_system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "grammar/finding.hpp"

namespace pmetric {

std::string tooLargeMessage() {
  return fmt::format("larger than the limit of {} MiB", maxFileBytes >> 20U);
}

std::string FileSystem::require(const Path& file) const {
  auto text = read(file);
  if (!text) throw Refusal(fmt::format("cannot read {}: {}", file.string(), text.error()));
  return std::move(*text);
}

FileSystem::Kind DiskFiles::kind(const Path& path) const {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  return std::filesystem::is_directory(status) ? Kind::Folder
         : std::filesystem::exists(status)     ? Kind::File
                                               : Kind::Missing;
}

std::vector<FileSystem::Item> DiskFiles::list(const Path& folder) const {
  std::error_code error;
  std::vector<Item> items;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    // A dangling link counts as a file, so that reading it says what is wrong.
    std::error_code dangling;
    items.push_back(
        {entry.path().filename().string(), entry.is_directory(dangling) ? Kind::Folder : Kind::File});
  }
  if (error) throw Refusal(fmt::format("cannot list {}: {}", folder.string(), error.message()));
  std::ranges::sort(items, {}, &Item::name);
  return items;
}

tl::expected<std::string, std::string> DiskFiles::read(const Path& file) const {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(file, error);
  if (error)
    return tl::unexpected(error == std::errc::not_supported ? "not a regular file" : error.message());
  if (size > maxFileBytes) return tl::unexpected(tooLargeMessage());
  std::string text(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(text.data(), static_cast<std::streamsize>(size))) {
    return tl::unexpected(std::generic_category().message(errno));
  }
  return text;
}

FileSystem::Kind MemoryFiles::kind(const Path& path) const {
  if (contents.contains(path.string())) return Kind::File;
  const std::string prefix = (path / "").string();
  const auto first = contents.lower_bound(prefix);
  return first != contents.end() && first->first.starts_with(prefix) ? Kind::Folder : Kind::Missing;
}

std::vector<FileSystem::Item> MemoryFiles::list(const Path& folder) const {
  const std::string prefix = (folder / "").string();
  std::vector<Item> items;
  for (auto at = contents.lower_bound(prefix); at != contents.end() && at->first.starts_with(prefix); ++at) {
    const size_t slash = at->first.find('/', prefix.size());
    std::string name = at->first.substr(prefix.size(), slash - prefix.size());
    if (!items.empty() && items.back().name == name) continue;
    items.push_back({std::move(name), slash == std::string::npos ? Kind::File : Kind::Folder});
  }
  std::ranges::sort(items, {}, &Item::name);
  return items;
}

tl::expected<std::string, std::string> MemoryFiles::read(const Path& file) const {
  const auto found = contents.find(file.string());
  if (found == contents.end()) return tl::unexpected<std::string>("No such file or directory");
  return found->second;
}

bool isWithin(const Path& path, const Path& folder) {
  const std::string& inner = path.native();
  const std::string& outer = folder.native();
  return inner.starts_with(outer) &&
         (inner.size() == outer.size() || outer.ends_with('/') || inner[outer.size()] == '/');
}

std::string displayPath(const Path& path, const Path& workingDirectory) {
  if (workingDirectory.empty() || !isWithin(path, workingDirectory)) return path.string();
  return path.lexically_relative(workingDirectory).string();
}

}  // namespace pmetric

#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <tl/expected.hpp>
#include <vector>

namespace pmetric {

using Path = std::filesystem::path;

constexpr size_t maxFileBytes = size_t{256} << 20U;

std::string tooLargeMessage();

/// Where a tree is read from. Paths are absolute. Safe to read from several threads.
class FileSystem {
 public:
  enum class Kind : uint8_t { Missing, File, Folder };
  struct Item {
    std::string name;
    Kind kind = Kind::Missing;
  };

  virtual ~FileSystem() = default;
  virtual Kind kind(const Path& path) const = 0;
  /// Sorted by name. Refuses a folder that cannot be listed.
  virtual std::vector<Item> list(const Path& folder) const = 0;
  /// The bytes, or why they cannot be had.
  virtual tl::expected<std::string, std::string> read(const Path& file) const = 0;

  /// Refuses a file that cannot be read.
  std::string require(const Path& file) const;
  bool isFile(const Path& path) const { return kind(path) == Kind::File; }
  bool isFolder(const Path& path) const { return kind(path) == Kind::Folder; }
};

class DiskFiles : public FileSystem {
 public:
  Kind kind(const Path& path) const override;
  std::vector<Item> list(const Path& folder) const override;
  tl::expected<std::string, std::string> read(const Path& file) const override;
};

/// Files by their path. Folders exist by having files in them.
class MemoryFiles : public FileSystem {
 public:
  Kind kind(const Path& path) const override;
  std::vector<Item> list(const Path& folder) const override;
  tl::expected<std::string, std::string> read(const Path& file) const override;

  std::map<std::string, std::string> contents;
};

/// Whether `path` is `folder` or lies below it.
bool isWithin(const Path& path, const Path& folder);
/// Relative to `workingDirectory` where it lies below that.
std::string displayPath(const Path& path, const Path& workingDirectory);

}  // namespace pmetric

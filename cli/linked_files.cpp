#include "cli/linked_files.hpp"

#include <fmt/format.h>

#include "grammar/finding.hpp"

namespace pmetric {

void requireLinksAgree(const Tree& tree, const std::map<Path, std::string>& edited) {
  const auto textOf = [&](const JsonFile& file) {
    const auto found = edited.find(file.path);
    return found != edited.end() ? std::string_view(found->second) : file.source.text();
  };
  std::map<Path, const JsonFile*> byTarget;
  for (const auto& file : tree.files) {
    std::error_code dangling;
    const Path target = std::filesystem::canonical(file->path, dangling);
    const JsonFile& first = *byTarget.try_emplace(target, file.get()).first->second;
    if (dangling || textOf(first) == textOf(*file)) continue;
    throw Refusal(fmt::format(
        "{} and {} are one file, which would need other edits for each; replace the link with a copy",
        first.source.path(), file->source.path()));
  }
}

}  // namespace pmetric

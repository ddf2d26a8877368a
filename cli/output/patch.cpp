#include "cli/output/patch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <vector>

namespace pmetric {
namespace {

constexpr size_t context = 3;
constexpr size_t lookAhead = 8;

/// With their line endings.
std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

/// Quoted as git does, so that no file's name can add a line to the patch.
std::string header(const std::string& path) {
  const auto isPlain = [](char c) { return c > ' ' && c < 0x7f && c != '"' && c != '\\'; };
  if (std::ranges::all_of(path, isPlain)) return path;
  std::string quoted;
  for (const char c : path)
    quoted +=
        isPlain(c) || c == ' ' ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  return '"' + quoted + '"';
}

using Lines = std::vector<std::string_view>;

/// Each line with its sign. Our edits are small, so the files are brought back in step by looking a little
/// ahead.
std::vector<std::pair<char, std::string_view>> align(const Lines& old, const Lines& now) {
  std::vector<std::pair<char, std::string_view>> lines;
  for (size_t from = 0, to = 0; from < old.size() || to < now.size();) {
    const auto agree = [&](size_t gone, size_t added) {
      return from + gone < old.size() && to + added < now.size() && old[from + gone] == now[to + added];
    };
    if (agree(0, 0)) {
      lines.emplace_back(' ', old[from++]);
      ++to;
      continue;
    }
    std::pair<size_t, size_t> step{1, 1};
    for (size_t distance = lookAhead; distance > 0; --distance) {
      for (size_t gone = 0; gone <= distance; ++gone)
        step = agree(gone, distance - gone) ? std::pair(gone, distance - gone) : step;
    }
    for (; step.first > 0 && from < old.size(); --step.first) lines.emplace_back('-', old[from++]);
    for (; step.second > 0 && to < now.size(); --step.second) lines.emplace_back('+', now[to++]);
  }
  return lines;
}

std::string unifiedDiff(const std::string& path, std::string_view before, std::string_view after) {
  const auto lines = align(linesOf(before), linesOf(after));
  std::string patch = fmt::format("--- {}\n+++ {}\n", header("a/" + path), header("b/" + path));
  size_t gone = 0;
  size_t added = 0;
  for (size_t at = 0; at < lines.size(); ++at) {
    if (lines[at].first == ' ') continue;
    size_t last = at;
    for (size_t next = at; next < lines.size() && next <= last + 2 * context + 1; ++next)
      last = lines[next].first != ' ' ? next : last;
    const size_t first = at - std::min(at, context);
    const auto hunk = std::span(lines).subspan(first, std::min(last + context + 1, lines.size()) - first);
    const auto count = [&](char sign) {
      return static_cast<size_t>(std::ranges::count(hunk, sign, [](const auto& line) { return line.first; }));
    };
    patch += fmt::format("@@ -{},{} +{},{} @@\n", first + 1 - added, hunk.size() - count('+'),
                         first + 1 - gone, hunk.size() - count('-'));
    for (const auto& [sign, line] : hunk)
      patch +=
          fmt::format("{}{}{}", sign, line, line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    gone += count('-');
    added += count('+');
    at = first + hunk.size() - 1;
  }
  return patch;
}

}  // namespace

std::string patchFor(const std::map<Path, std::string>& files, const Path& workingDirectory) {
  std::string patch;
  for (const auto& [path, text] : files)
    patch += unifiedDiff(path.lexically_relative(workingDirectory).string(),
                         DiskFiles().read(path).value_or(""), text);
  return patch;
}

}  // namespace pmetric

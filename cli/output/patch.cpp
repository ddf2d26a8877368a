#include "cli/output/patch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace pmetric {
namespace {

constexpr size_t context = 3;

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

}  // namespace

std::string unifiedDiff(const std::string& path, std::string_view before, std::string_view after) {
  const auto old = linesOf(before);
  const auto now = linesOf(after);
  const auto differs = [&](size_t at) { return old.at(at) != now.at(at); };
  std::string patch = fmt::format("--- {}\n+++ {}\n", header("a/" + path), header("b/" + path));
  const auto add = [&](char sign, std::string_view line) {
    patch +=
        fmt::format("{}{}{}", sign, line, line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
  };
  for (size_t at = 0; at < old.size(); ++at) {
    if (!differs(at)) continue;
    size_t last = at;
    for (size_t next = at; next < old.size() && next <= last + 2 * context; ++next)
      last = differs(next) ? next : last;
    const size_t first = at - std::min(at, context);
    const size_t end = std::min(last + context + 1, old.size());
    patch += fmt::format("@@ -{0},{1} +{0},{1} @@\n", first + 1, end - first);
    for (size_t line = first; line < end; ++line) {
      add(differs(line) ? '-' : ' ', old[line]);
      if (differs(line)) add('+', now[line]);
    }
    at = end - 1;
  }
  return patch;
}

}  // namespace pmetric

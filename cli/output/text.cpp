#include "cli/output/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "grammar/text.hpp"

namespace pmetric {
namespace {

constexpr uint32_t excerptWidth = 100;
constexpr uint32_t contextBefore = 50;

void writeExcerpt(std::ostream& out, const Finding& finding, const Palette& palette) {
  const std::string_view text = finding.where.file->text();
  const Span span = finding.where.span;
  Span line = finding.where.file->lineAround(span.begin);
  line.end = std::max(line.end, span.begin);
  while (line.begin < span.begin && (text[line.begin] == ' ' || text[line.begin] == '\t')) ++line.begin;
  if (line.begin == line.end) return;
  Span shown = line;
  if (line.end - line.begin > excerptWidth && span.begin - line.begin > contextBefore)
    shown.begin = span.begin - contextBefore;
  shown.end = std::min(line.end, shown.begin + excerptWidth);
  while (shown.begin > line.begin && continuesCharacter(text[shown.begin])) --shown.begin;
  while (shown.end < line.end && continuesCharacter(text[shown.end])) ++shown.end;

  const std::string_view lead = shown.begin > line.begin ? "..." : "";
  const size_t indent = lead.size() + countCharacters(Span{shown.begin, span.begin}.of(text));
  const size_t width =
      countCharacters(Span{span.begin, std::clamp(span.end, span.begin, shown.end)}.of(text));
  // The bar keeps a line of the file from being taken for a command by a CI system that reads the log.
  out << "  | " << lead << printable(shown.of(text)) << (shown.end < line.end ? "..." : "") << '\n';
  out << "  | " << std::string(indent, ' ')
      << palette.of(finding.severity, "^" + std::string(std::max<size_t>(width, 1) - 1, '~')) << '\n';
}

void writeGroup(std::ostream& out, const std::vector<const Finding*>& group, const Palette& palette) {
  const Finding& first = *group.front();
  out << fmt::format("{}: {}: {} {}\n", palette.bold(placeOf(first.where)),
                     palette.of(first.severity, nameOf(first.severity)), printable(first.message),
                     palette.faint(fmt::format("[{}]", first.rule)));
  writeExcerpt(out, first, palette);
  std::vector<std::string_view> cpus;
  for (const Finding* finding : group) cpus.push_back(finding->cpu);
  if (!first.cpu.empty()) {
    const std::string name =
        first.pmu.empty() ? clip(first.name) : fmt::format("{} ({})", clip(first.name), clip(first.pmu));
    out << printable(
               fmt::format("  {}on {}", first.name.empty() ? "" : "in " + name + ", ", fmt::join(cpus, ", ")))
        << '\n';
  }
  if (!first.evidence.empty()) out << "  " << printable(first.evidence) << '\n';
  if (first.related) out << "  see also " << placeOf(*first.related) << '\n';
  if (!first.advice.empty()) out << "  " << palette.good("next:") << ' ' << printable(first.advice) << '\n';
  out << '\n';
}

}  // namespace

std::string placeOf(const Location& where) {
  const Position position = where.position();
  return fmt::format("{}:{}:{}", printable(where.file->path()), position.line, position.column);
}

void writeFindings(std::ostream& out, std::span<const Finding> findings, const Palette& palette) {
  using Fault = std::tuple<std::string_view, Severity, std::string_view, std::string_view, std::string_view>;
  std::map<std::pair<Fault, std::string_view>, size_t> timesOnCpu;
  std::map<std::pair<Fault, size_t>, size_t> groupOf;
  std::vector<std::vector<const Finding*>> groups;
  for (const Finding& finding : findings) {
    // What recurs within one CPU is a fault of its own each time, as is a fault of a whole file.
    const Fault fault{finding.rule, finding.severity,
                      finding.name.empty() ? finding.where.file->path() : finding.name, finding.pmu,
                      finding.message};
    const auto [group, added] =
        groupOf.try_emplace({fault, timesOnCpu[{fault, finding.cpu}]++}, groups.size());
    if (added) groups.emplace_back();
    groups[group->second].push_back(&finding);
  }
  for (const auto& group : groups) writeGroup(out, group, palette);
}

}  // namespace pmetric

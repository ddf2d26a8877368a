#include "convert/import/draft.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pmetric {

constexpr RuleInfo notConverted{
    .name = "not-converted",
    .severity = Severity::Warning,
    .summary = "A row of a vendor's file did not become a metric or an event.",
    .explanation = "No row is dropped in silence. A row that is meant to be left out, such as a heading or a "
                   "metric that does not apply to a model, is a note.",
    .cannotSee = "Rows above a sheet's header, and hidden tabs.",
    .bad = "name,formula,description\nipc,,Instructions per cycle",
    .good = "name,formula,description\nipc,instructions / cycles,Instructions per cycle",
    .exampleFile = "metrics.csv",
};

void DraftEntry::set(std::string_view key, std::string text, const Origin& from) {
  values[key] = std::move(text);
  if (from.where.file != nullptr) origins[key] = from;
}

std::string_view DraftEntry::get(std::string_view key) const {
  const auto found = values.find(key);
  return found == values.end() ? std::string_view() : found->second;
}

void DraftCpu::skip(Severity severity, const Origin& origin, std::string_view name, std::string_view why,
                    std::string advice) {
  skipped.push_back({.rule = notConverted.name,
                     .severity = severity,
                     .where = origin.where,
                     .message = fmt::format("not converted, as {}", why),
                     .advice = std::move(advice),
                     .cpu = folder.empty() ? "" : architecture + "/" + folder,
                     .name = std::string(name),
                     .evidence = origin.row == 0 ? "" : "cell " + origin.cellName()});
}

std::string fileNameFor(std::string_view name) {
  std::string safe = lower(name.substr(0, 100));
  std::ranges::replace_if(safe, [](char c) { return !isLetter(c) && !isDigit(c) && c != '_'; }, '-');
  return safe.empty() ? "unnamed" : safe;
}

}  // namespace pmetric

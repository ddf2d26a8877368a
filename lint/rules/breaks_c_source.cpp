#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

/// The first part of a value that C cannot take.
std::string_view offending(const Field& field, bool isDescription, const PerfVersion& perf) {
  const std::string_view text = field.text;
  const size_t commentEnd = perf.buildEscapesCommentEnd ? std::string_view::npos : text.find("*/");
  if (commentEnd != std::string_view::npos) return text.substr(commentEnd, 2);
  if (text.size() == field.valueSpan.end - field.valueSpan.begin)
    return {};  // no JSON escape, so no quote or backslash
  for (size_t at = 0; at < text.size(); ++at) {
    if (!isDescription && (text[at] == '"' || text[at] == '\n')) return text.substr(at, 1);
    if (text[at] != '\\') continue;
    const std::string_view escape = text.substr(at++, 2);
    if (escape.size() < 2 || !contains(R"(\'?abefnrtv01234567)", escape.substr(1))) return escape;
  }
  return {};
}

void check(const JsonFile& file, const PerfVersion& perf, Reporter& report) {
  for (const Entry& entry : file.entries) {
    if (!file.describesGroups() && entry.name().empty()) continue;
    for (const Field& field : entry.fields) {
      const ValueForm form = file.describesGroups()      ? ValueForm::Text
                             : field.key == Key::Unknown ? ValueForm::Unread
                                                         : infoOf(field.key).form;
      if (field.type != JsonType::String || (form != ValueForm::Text && form != ValueForm::Description))
        continue;
      if (field.key == Key::MetricExpr || field.key == Key::MetricThreshold) continue;
      // Group descriptions go into no comment.
      const std::string_view part =
          offending(field, form == ValueForm::Description, file.describesGroups() ? newestPerf() : perf);
      if (part.empty()) continue;
      report.add(
          field.where(part), entry,
          fmt::format("'{}' in {} breaks the C file that perf's build writes", part, clip(field.keyText())),
          "reword the text without it");
    }
  }
}

}  // namespace

extern const Rule breaksCSource{
    .info =
        {
            .name = "breaks-c-source",
            .severity = Severity::Error,
            .summary = "A text breaks the C file that perf's build writes.",
            .explanation = "The build pastes each text into a C string, and again into a comment. It escapes "
                           "quotes only in descriptions, and backslashes only in formulas.",
            .cannotSee = "Valid C escapes that were not meant as such.",
            .bad = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles", "ScaleUnit": "1\"per cycle\""}
])",
            .good = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles", "ScaleUnit": "1per cycle"}
])",
        },
    .onFile = check,
};

}  // namespace pmetric::rules

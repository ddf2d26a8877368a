#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

/// The build takes null for an absent optional text, and prints a number in a ScaleUnit as it is.
bool stillBuilds(const Field& field) {
  if (field.key == Key::ScaleUnit && field.type == JsonType::Number) return true;
  const ValueForm form = infoOf(field.key).form;
  return field.type == JsonType::Null && form != ValueForm::Code && form != ValueForm::Term &&
         field.key != Key::EventName && field.key != Key::MetricExpr && field.key != Key::Errata;
}

void check(const JsonFile& file, const PerfVersion& /*perf*/, Reporter& report) {
  if (!file.strays.empty()) {
    const JsonFile::Stray& stray = file.strays.front();
    const std::string_view wanted =
        file.describesGroups() || !stray.topLevel ? "an object" : "an array of objects";
    report.add(
        {&file.source, stray.span}, "",
        fmt::format("{} must be {}, not {}", stray.topLevel ? "the file" : "an entry", wanted,
                    nameOf(stray.type)),
        file.describesGroups() ? R"(write {"Group": "Description"})" : R"(write [{"MetricName": ...}, ...])");
  }
  for (const Entry& entry : file.entries) {
    for (const Field& field : entry.fields) {
      const bool read = field.key != Key::Unknown && infoOf(field.key).form != ValueForm::Unread;
      if (field.type == JsonType::String || !(read || file.describesGroups())) continue;
      Finding& finding = report.add(
          field.where(), entry,
          fmt::format("{} must be a string, not {}", clip(field.keyText()), nameOf(field.type)),
          field.type == JsonType::Number ? "put quotes round it" : "give a string, or leave the key out");
      if (!read || stillBuilds(field)) finding.severity = Severity::Warning;
    }
  }
}

}  // namespace

extern const Rule wrongType{
    .info =
        {
            .name = "wrong-type",
            .severity = Severity::Error,
            .summary = "A value has a JSON type that perf's build cannot take.",
            .explanation =
                "A file is an array of objects, and the values that perf reads are strings, numbers "
                "included. `metricgroups.json` is one object of strings.",
            .cannotSee = "The values of keys that perf never reads.",
            .bad = R"([{"EventName": "loads", "EventCode": 208}])",
            .good = R"([{"EventName": "loads", "EventCode": "208"}])",
        },
    .onFile = check,
};

}  // namespace pmetric::rules

#include "grammar/nearest.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const JsonFile& file, const PerfVersion& /*perf*/, Reporter& report) {
  if (file.describesGroups()) return;
  for (const Entry& entry : file.entries) {
    for (const Field& field : entry.fields) {
      if (field.key != Key::Unknown) continue;
      Nearest nearest(field.keyText());
      for (const KeyInfo& key : knownKeys()) nearest.offer(key.name);
      Finding& finding = report.add(
          field.whereKey(), entry, fmt::format("unknown key '{}', which perf ignores", clip(field.keyText())),
          nearest.advice("remove it"));
      if (nearest.name().empty()) continue;
      if (entry.find(keyNamed(nearest.name())) != nullptr) {
        finding.advice = fmt::format("the entry has '{}' too; keep one of the two", nearest.name());
      } else if (nearest.distance() <= (field.keyText().size() >= 10 ? 1 : 0)) {
        finding.fix = Edit{field.whereKey(), nearest.name()};
      }
    }
  }
}

}  // namespace

extern const Rule unknownKey{
    .info =
        {
            .name = "unknown-key",
            .severity = Severity::Warning,
            .summary = "An entry has a key that perf ignores.",
            .explanation =
                "Keys are case-sensitive, and perf's build skips any that it does not know without "
                "a word, so the value is lost.",
            .cannotSee = "Keys that a release after 7.0 may add.",
            .bad = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles", "Threshold": "ipc < 1"}
])",
            .good = R"([
  {"MetricName": "ipc", "MetricExpr": "instructions / cycles", "MetricThreshold": "ipc < 1"}
])",
        },
    .onFile = check,
};

}  // namespace pmetric::rules

#include <bitset>
#include <set>

#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

void check(const JsonFile& file, const PerfVersion& /*perf*/, Reporter& report) {
  for (const Entry& entry : file.entries) {
    std::bitset<256> seen;
    std::set<std::string_view> seenUnknown;
    for (const Field& field : entry.fields) {
      const auto index = static_cast<size_t>(field.key);
      if (field.key == Key::Unknown ? !seenUnknown.insert(field.keyText()).second : seen[index]) {
        report.add(
            field.whereKey(), entry,
            fmt::format("the key '{}' is given twice, and perf keeps the last value", clip(field.keyText())),
            "remove one, or split the entry");
      }
      seen[index] = true;
    }
  }
}

}  // namespace

extern const Rule repeatedKey{
    .info =
        {
            .name = "repeated-key",
            .severity = Severity::Warning,
            .summary = "An entry has the same key twice.",
            .explanation =
                "perf's build keeps the last value. A repeated name usually means that two entries "
                "have run together.",
            .cannotSee = "Which of the values was meant.",
            .bad = R"([{"EventName": "loads", "EventCode": "0xd0", "EventCode": "0xd1"}])",
            .good = R"([{"EventName": "loads", "EventCode": "0xd0"}])",
        },
    .onFile = check,
};

}  // namespace pmetric::rules

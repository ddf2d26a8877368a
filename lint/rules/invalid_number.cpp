#include "arch/encoding.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

bool isPythonInteger(std::string_view text) {
  const auto value = parseInteger(text);
  if (text.starts_with("0b"))
    return text.size() > 2 && text.find_first_not_of("01", 2) == std::string_view::npos;
  return value && (text[0] != '0' || *value == 0 || !isDigit(text[1]));
}

/// How the value should be written, if it is not.
std::string_view demand(const Field& field, const PerfVersion& perf) {
  const ValueForm form = infoOf(field.key).form;
  if (form == ValueForm::Flag) return !perf.buildChecksValues || field.text.size() <= 1 ? "" : "0 or 1";
  if (form != ValueForm::Code && form != ValueForm::Term) return "";
  const std::string_view text = trim(field.text);
  const std::string_view first = trim(text.substr(0, text.find(',')));
  if (field.key == Key::MSRIndex) {
    const uint64_t index = parseInteger(first).value_or(0);
    return field.text.empty() || !termOfRegister(index).empty() ? "" : "0x1A6, 0x1A7, 0x3F6 or 0x3F7";
  }
  if (field.key == Key::ExtSel)
    return parseInteger(text) && !contains(lower(text), "x") ? "" : "a decimal number";
  if (form == ValueForm::Code) {
    return isPythonInteger(field.key == Key::EventCode ? first : text)
               ? ""
               : "a decimal number with no leading zero, or hexadecimal after 0x";
  }
  return !perf.buildChecksValues || (parseInteger(text) && !text.starts_with("0X"))
             ? ""
             : "one number: decimal, or hexadecimal after a small 0x";
}

void check(const JsonFile& file, const PerfVersion& perf, Reporter& report) {
  if (file.describesGroups()) return;
  for (const Entry& entry : file.entries) {
    for (const Field& field : entry.fields) {
      if (field.key == Key::Unknown || field.type != JsonType::String ||
          infoOf(field.key).since > perf.release)
        continue;
      if (const std::string_view wanted = demand(field, perf); !wanted.empty()) {
        report.add(field.where(), entry,
                   fmt::format("perf's build cannot use '{}' as {}", clip(field.text), field.keyText()),
                   fmt::format("write {}", wanted));
      }
    }
  }
}

}  // namespace

extern const Rule invalidNumber{
    .info =
        {
            .name = "invalid-number",
            .severity = Severity::Error,
            .summary = "A code, mask or flag is not written as perf's build needs it.",
            .explanation =
                "Codes are Python integers, masks are decimal or follow a small `0x`, and flags are "
                "`0` or `1`. Anything else stops the build with an unrelated message, or shifts the "
                "fields that follow.",
            .cannotSee = "Whether the number is the one in the vendor's manual.",
            .bad = R"([{"EventName": "loads", "EventCode": "0xd0", "UMask": "ff"}])",
            .good = R"([{"EventName": "loads", "EventCode": "0xd0", "UMask": "0xff"}])",
        },
    .onFile = check,
};

}  // namespace pmetric::rules

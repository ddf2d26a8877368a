#include "arch/encoding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace pmetric {
namespace {

/// perf's build gives these names a fixed encoding, whatever their entry says (pmu-events/jevents.py).
constexpr auto fixedEncodings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"inst_retired.any", "event=0xc0"},
    {"inst_retired.any_p", "event=0xc0"},
    {"cpu_clk_unhalted.thread", "event=0x3c"},
    {"cpu_clk_unhalted.core", "event=0x3c"},
    {"cpu_clk_unhalted.thread_any", "event=0x3c,any=1"},
    {"cpu_clk_unhalted.ref", "umask=3"},
});

std::optional<uint64_t> firstNumber(std::string_view list) {
  return parseInteger(trim(list.substr(0, list.find(','))));
}

std::optional<Encoding> merged(Encoding encoding, const std::vector<Term>& terms) {
  for (const Term& term : terms) {
    if (listed("name metric-id period freq", term.name)) continue;
    const auto value = term.value ? parseInteger(*term.value) : 1;
    if (!value) return std::nullopt;
    encoding.merge(term.name, *value);
  }
  return encoding;
}

}  // namespace

void Encoding::merge(std::string_view term, uint64_t value) {
  if (value == 0 || term == "period") return;
  const auto at = std::ranges::lower_bound(terms_, term, {},
                                           [](const auto& entry) { return std::string_view(entry.first); });
  if (at != terms_.end() && at->first == term) {
    at->second |= value;
  } else {
    terms_.emplace(at, term, value);
  }
}

uint64_t Encoding::get(std::string_view term) const {
  const auto found = std::ranges::find_if(terms_, [&](const auto& entry) { return entry.first == term; });
  return found == terms_.end() ? 0 : found->second;
}

Encoding Encoding::without(std::string_view term) const {
  Encoding rest = *this;
  std::erase_if(rest.terms_, [&](const auto& entry) { return entry.first == term; });
  return rest;
}

std::string Encoding::text() const {
  std::string text = get("event") != 0 || terms_.empty() ? fmt::format("event={:#x}", get("event")) : "";
  for (const auto& [term, value] : terms_) {
    if (term != "event") text += fmt::format("{}{}={:#x}", text.empty() ? "" : ",", term, value);
  }
  return text;
}

std::string_view termOfRegister(uint64_t index) {
  return index == 0x1a6 || index == 0x1a7 ? "offcore_rsp"
         : index == 0x3f6                 ? "ldlat"
         : index == 0x3f7                 ? "frontend"
                                          : "";
}

std::optional<Encoding> encodingOf(const Event& event, const PerfVersion& perf) {
  if (event.unresolved) return std::nullopt;
  for (const auto& [name, terms] : fixedEncodings) {
    if (equalIgnoringCase(name, event.name)) return merged({}, parseTerms(terms));
  }
  // With ArchStdEvent, the encoding always comes from the standard entry.
  const Entry& entry = event.standard != nullptr ? *event.standard : *event.entry;
  Encoding encoding;
  uint64_t code = 0;
  bool hasOtherCode = false;
  for (const Field& field : entry.fields) {
    if (field.key == Key::Unknown) continue;
    const KeyInfo& key = infoOf(field.key);
    if ((key.form != ValueForm::Code && key.form != ValueForm::Term) || key.since > perf.release ||
        entry.find(field.key) != &field)
      continue;
    const auto value = firstNumber(field.text);
    if (!value) return std::nullopt;
    if (field.key == Key::EventCode || field.key == Key::ExtSel) {
      code |= field.key == Key::ExtSel ? *value << 8U : *value;
    } else if (field.key == Key::MSRIndex) {
      encoding.merge(termOfRegister(*value), firstNumber(entry.text(Key::MSRValue)).value_or(0));
    } else {
      hasOtherCode = hasOtherCode || key.form == ValueForm::Code;
      encoding.merge(key.term, *value);
    }
  }
  if (!hasOtherCode) encoding.merge("event", code);
  return merged(std::move(encoding), parseTerms(entry.text(Key::Filter)));
}

uint64_t encodingHash(const Event& event) {
  uint64_t hash = 0;
  for (const Field& field : (event.standard != nullptr ? event.standard : event.entry)->fields) {
    if (field.key == Key::Unknown || infoOf(field.key).term == "period") continue;
    const ValueForm form = infoOf(field.key).form;
    const bool isNumber = form == ValueForm::Code || form == ValueForm::Term || field.key == Key::MSRValue;
    const uint64_t value = isNumber                   ? firstNumber(field.text).value_or(0)
                           : field.key == Key::Filter ? CaselessHash()(field.text)
                                                      : 0;
    hash += std::rotl(value * 0x9e3779b97f4a7c15U, static_cast<int>(field.key));
  }
  return hash;
}

std::optional<Encoding> encodingOf(const Counter& counter, const Cpu& cpu) {
  std::optional<Encoding> base;
  if (counter.origin == Counter::Origin::Json && !counter.onSeveralCores)
    base = encodingOf(*counter.event, *cpu.perf);
  if (counter.origin == Counter::Origin::Terms && counter.eventName.empty()) base.emplace();
  if (const auto code = counter.origin == Counter::Origin::Hardware
                            ? cpu.drivers.genericCode(counter.eventName)
                            : std::nullopt) {
    base.emplace().merge("event", *code);
  }
  return base ? merged(std::move(*base), counter.terms) : std::nullopt;
}

}  // namespace pmetric

#include <fmt/format.h>

#include <algorithm>

#include "arch/encoding.hpp"
#include "convert/intel/translator.hpp"

namespace pmetric::intel {
namespace {

struct Suffixes {
  std::vector<std::string> terms;
  std::string modifiers;
};

/// A suffix, as Intel writes it before its value, and the term that it sets.
constexpr auto termsOfSuffixes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ocr_msr_val=", "offcore_rsp"},
    {"opc=", "filter_opc"},
    {"match=", "filter_opc"},
    {"filter1=", "config1"},
    {"tid=", "filter_tid"},
    {"eq", "eq"},
    {"c", "cmask"},
    {"e", "edge"},
    {"i", "inv"},
    {"u", "umask"},
});

void addSuffix(Suffixes& found, const std::string& suffix, const std::string& name, const PerfVersion& perf) {
  if (suffix == "perf_metrics") return;
  // Without it, a thread's count would be divided by itself.
  if (suffix == "percore")
    throw Untranslatable::expected("a perf formula cannot sum an event over a core's threads (:percore)");
  if (suffix == "retire_latency" && !contains(perf.modifiers, "R"))
    throw Untranslatable::expected(fmt::format("perf {} reads no retirement latency", perf.name));
  if (listed("sup user retire_latency", suffix))
    return found.modifiers.push_back(suffix == "sup" ? 'k' : suffix == "user" ? 'u' : 'R');
  for (auto [prefix, term] : termsOfSuffixes) {
    const auto value = suffix.starts_with(prefix) ? parseInteger(suffix.substr(prefix.size())) : std::nullopt;
    if (!value) continue;
    if (term == "cmask" && name.starts_with("UNC_") && !contains(name, "_ARB_")) term = "thresh";
    return found.terms.push_back(listed("cmask thresh eq edge inv", term)
                                     ? fmt::format("{}={}", term, *value)
                                     : fmt::format("{}={:#x}", term, *value));
  }
  throw Untranslatable(fmt::format("the suffix ':{}' of {} is not known", suffix, name));
}

/// A suffix replaces a field of the event, but perf ORs a term into it. Where that would count something
/// else, this gives the whole encoding instead.
std::optional<std::string> replacingTerms(const DraftEntry* event, const std::vector<std::string>& terms) {
  if (event == nullptr || event->values.contains("PerPkg")) return std::nullopt;
  std::map<std::string, uint64_t> fields;
  const auto number = [&](std::string_view key) {
    return parseInteger(event->get(key).substr(0, event->get(key).find(','))).value_or(0);
  };
  for (const std::string_view key : split("UMask CounterMask Invert EdgeDetect AnyThread", ' '))
    fields[std::string(infoOf(keyNamed(key)).term)] = number(key);
  fields[std::string(termOfRegister(number("MSRIndex")))] = number("MSRValue");
  bool clashes = false;
  for (const std::string& term : terms) {
    const uint64_t value = parseInteger(term.substr(term.find('=') + 1)).value();
    clashes = (std::exchange(fields[term.substr(0, term.find('='))], value) & ~value) != 0 || clashes;
  }
  Encoding encoding;
  encoding.merge("event", number("EventCode"));
  for (const auto& [term, value] : fields) encoding.merge(term, value);
  return clashes ? std::optional(encoding.text()) : std::nullopt;
}

}  // namespace

std::string perfEvent(const Model& model, const std::string& unit, std::string word) {
  if (equalIgnoringCase(word, "TSC"))
    return unit.empty() || !listed(model.perf->laterTerms, "cpu") ? "msr@tsc@"
                                                                  : fmt::format("msr@tsc,cpu={}@", unit);
  std::ranges::replace(word, '/', ':');
  const std::vector<std::string_view> parts = split(word, ':');
  std::string name(parts.empty() ? "" : parts[0]);
  if (name.ends_with("_PS")) name.resize(name.size() - 3);
  if (listed(model.fact("lacks"), name)) throw Untranslatable::expected("the model lacks " + name);
  Suffixes found;
  for (size_t at = 1; at < parts.size(); ++at) addSuffix(found, lower(parts[at]), name, *model.perf);
  if (name.starts_with("PERF_METRICS.") && data()["topdown"][name.substr(13)])
    name = "topdown-" + data()["topdown"][name.substr(13)].text();

  if (const auto whole = replacingTerms(found.terms.empty() ? nullptr : model.event(unit, name), found.terms))
    return fmt::format("{}@{}@{}", unit.empty() ? "cpu" : unit, *whole, found.modifiers);

  std::string pmu = name.starts_with("UNC_") || (name.starts_with("OCR.") && unit.empty()) ? ""
                    : !unit.empty()                                                        ? unit
                    : found.terms.empty()                                                  ? ""
                                                                                           : "cpu";
  if (name.ends_with("[0]")) {
    name.resize(name.size() - 3);
    const DraftEntry* event = model.event("", name);
    pmu = lower(event != nullptr ? event->get("Unit") : "pcu") + "_0";
  }
  if (!pmu.empty()) found.terms.insert(found.terms.begin(), name);
  if (found.terms.empty()) return name + (found.modifiers.empty() ? "" : ":") + found.modifiers;
  return fmt::format("{}@{}@{}", pmu.empty() ? name : pmu, fmt::join(found.terms, ","), found.modifiers);
}

}  // namespace pmetric::intel

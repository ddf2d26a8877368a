#include <fmt/format.h>

#include <algorithm>

#include "arch/encoding.hpp"
#include "convert/import/vendor_json.hpp"
#include "convert/intel/json_files.hpp"

namespace pmetric::intel {
namespace {

using Value = VendorJson::Value;
constexpr auto text = VendorJson::text;

constexpr std::array copiedKeys{"EventCode", "CounterMask", "Invert", "EdgeDetect", "AnyThread",
                                "PEBS",      "Data_LA",     "Errata", "Deprecated", "SampleAfterValue",
                                "MSRIndex",  "MSRValue",    "FCMask", "PortMask"};

/// Intel writes zero, "na" and the like for what does not apply.
std::string given(const Value& event, const char* key) {
  std::string value = text(event, key);
  return parseInteger(value) == 0 || (value.size() <= 4 && listed("na null tbd", lower(value))) ? "" : value;
}

uint64_t firstNumber(const Value& event, const char* key) {
  const std::string list = lower(text(event, key));
  return parseInteger(trim(std::string_view(list).substr(0, list.find(',')))).value_or(0);
}

bool hasPart(std::string_view name, const Toml& row) {
  const std::string parts = row["parts"].text();
  return std::ranges::any_of(split(parts, ' '), [&](std::string_view part) { return contains(name, part); });
}

std::string nameOf(const Value& event) {
  std::string name = text(event, "EventName");
  if (name.starts_with("OFFCORE_RESPONSE_0.")) name.erase(name.find("_0"), 2);
  for (const std::string_view label : {":request=", ":response="}) {
    if (const size_t at = name.find(label); at != std::string::npos) name.replace(at, label.size(), ".");
  }
  return name;
}

void setEncoding(DraftEntry& entry, const Value& event) {
  for (const char* key : copiedKeys) {
    if (std::string value = given(event, key); !value.empty()) entry.values.emplace(key, std::move(value));
  }
  for (const char* key : {"EventCode", "MSRIndex"}) {
    if (entry.values.contains(key)) std::erase(entry.values[key], ' ');
  }
  if (!entry.values.contains("MSRValue")) entry.values.erase("MSRIndex");
  // An IIO box has its port and flow-class masks where other boxes have the upper unit mask.
  if (const uint64_t upper = firstNumber(event, "UMaskExt"); text(event, "Unit") == "IIO" && upper != 0 &&
                                                             !entry.values.contains("PortMask") &&
                                                             !entry.values.contains("FCMask"))
    entry.values.insert({{"PortMask", fmt::format("{:#x}", (upper >> 4U) & 0xfffU)},
                         {"FCMask", fmt::format("{:#x}", upper >> 16U)}});
  const bool extendsMask = !entry.values.contains("PortMask") && !entry.values.contains("FCMask");
  const uint64_t umask =
      firstNumber(event, "UMask") | (extendsMask ? firstNumber(event, "UMaskExt") << 8U : 0);
  if (umask != 0) entry.values["UMask"] = fmt::format("{:#x}", umask);
  if (firstNumber(event, "ExtSel") != 0)
    entry.values["EventCode"] = fmt::format("{:#x}", firstNumber(event, "EventCode") | 0x100U);
}

void setFreeRunning(DraftEntry& entry, const std::string& name) {
  const auto numberAfter = [&](std::string_view label) {
    const size_t at = name.find(label);
    return at == std::string::npos ? std::nullopt : parseInteger(name.substr(at + label.size(), 1));
  };
  const auto& rows = data()["free_running"].items();
  const auto row = std::ranges::find_if(rows, [&](const Toml& one) { return hasPart(name, one); });
  if (row != rows.end())
    entry.values["UMask"] =
        fmt::format("{:#x}", (*row)["umask"].integer() + numberAfter(".PART").value_or(0));
  entry.values["EventCode"] = "0xff";
  entry.values["Unit"] = lower(entry.get("Unit")) + "_free_running" +
                         (numberAfter("_MC") ? fmt::format("_{}", *numberAfter("_MC")) : "");
}

void setUncore(DraftEntry& entry, const Value& event, const Model& model, const std::string& name) {
  const std::string unit = text(event, "Unit");
  const Toml& renamed = data()["uncore_units"][unit];
  entry.values["Unit"] = unit == "NCU" && name == "UNC_CLOCK.SOCKET"
                             ? (*model.rows("socket_clock").front())["unit"].text()
                         : renamed ? renamed.text()
                                   : unit;
  entry.values["PerPkg"] = "1";
  if (lower(entry.get("Counter")) == "fixed") {
    entry.values["EventCode"] = "0xff";
    entry.values.erase("UMask");
  }
  if (text(event, "CounterType") == "FREERUN") setFreeRunning(entry, name);
  if (lower(text(event, "Filter")).ends_with("filter1") && !given(event, "FILTER_VALUE").empty())
    entry.values["Filter"] = "config1=" + text(event, "FILTER_VALUE");
  // The driver of these PCUs has no unit mask; the same bits are its occ_sel.
  if (const uint64_t umask = firstNumber(event, "UMask"); unit == "PCU" &&
                                                          listed(data()["occ_sel"].text(), model.name) &&
                                                          umask != 0 && umask % 0x40 == 0 && umask < 0x100) {
    entry.values["Filter"] = fmt::format("occ_sel={}", umask >> 6U);
    entry.values.erase("UMask");
  }
}

std::string topicOf(const DraftEntry& entry, bool isUncore) {
  if (isUncore) return "uncore-" + fileNameFor(entry.get("Unit").substr(0, entry.get("Unit").find('_')));
  for (const Toml& row : data()["topic"].items()) {
    if (hasPart(entry.get("EventName"), row)) return row["file"].text();
  }
  return "pipeline";
}

bool store(Model& model, DraftEntry entry, const std::string& coreUnit) {
  std::vector<DraftEntry>& file = model.cpu.files[topicOf(entry, entry.values.contains("PerPkg")) + ".json"];
  if (!model.events.try_emplace({coreUnit, lower(entry.get("EventName"))}, &file, file.size()).second)
    return false;
  file.push_back(std::move(entry));
  return true;
}

/// ":opc=0x1c8:tid=0x3e" or "Match=0x1c8" in perf's terms; what is in them already stays.
std::string filterTerms(const std::string& filter) {
  std::vector<std::string> terms;
  for (const std::string_view part : split(filter, ':')) {
    const std::string key = lower(part.substr(0, part.find('=')));
    const std::string term = key == "filter1"                  ? "config1"
                             : key == "match"                  ? "filter_opc"
                             : listed("opc state tid nc", key) ? "filter_" + key
                                                               : key;
    if (!part.empty()) terms.push_back(term + std::string(part.substr(key.size())));
  }
  return fmt::format("{}", fmt::join(terms, ","));
}

DraftEntry* stored(Model& model, std::string_view name) {
  return const_cast<DraftEntry*>(model.event("", name));
}

}  // namespace

void addEvents(Model& model, const Input& input, const std::string& unit, bool experimental) {
  VendorJson json(input.files, input.path, input.options);
  model.cpu.sources.push_back(json.source);
  for (const Value& event : json.root.is_array() ? json.root : VendorJson::member(json.root, "Events")) {
    const Origin origin = json.seek(text(event, "EventName"));
    const std::string name = nameOf(event);
    const std::string filter = text(event, "Filter");
    if (filter.starts_with("HA_") || filter.starts_with("IRPFilter")) {
      model.cpu.skip(Severity::Note, origin, name, "it needs a match register that Linux does not program");
      continue;
    }
    if (firstNumber(event, "MSRIndex") != 0 && termOfRegister(firstNumber(event, "MSRIndex")).empty()) {
      model.cpu.skip(Severity::Note, origin, name, "perf has no term for its MSRIndex");
      continue;
    }
    DraftEntry entry{origin,
                     {{"EventName", name},
                      {"Counter", text(event, "Counter")},
                      {"BriefDescription", text(event, "BriefDescription")}}};
    if (std::string longer = given(event, "PublicDescription");
        !contains(entry.get("BriefDescription"), longer))
      entry.values["PublicDescription"] = std::move(longer);
    setEncoding(entry, event);
    if (!unit.empty()) entry.values["Unit"] = unit;
    if (!given(event, "Unit").empty()) setUncore(entry, event, model, name);
    if (experimental) entry.values["Experimental"] = "1";
    if (!store(model, std::move(entry), unit))
      model.cpu.skip(Severity::Note, origin, name, "an earlier event has its name");
  }
}

void addLatencies(Model& model, const Input& input) {
  const VendorJson json(input.files, input.path, input.options);
  for (const auto& [name, latency] : VendorJson::member(json.root, "Data").items()) {
    if (DraftEntry* event = stored(model, name)) {
      event->values.insert({{"RetirementLatencyMean", text(latency, "MEAN")},
                            {"RetirementLatencyMin", text(latency, "MIN")},
                            {"RetirementLatencyMax", text(latency, "MAX")}});
    }
  }
}

void addUncoreAliases(Model& model, const Input& input) {
  enum Column : uint8_t { Name = 1, Alias, Description, Filter, Scale, Formula };
  const Sheet sheet =
      readCsv(std::make_shared<SourceFile>(displayPath(input.path, input.options.workingDirectory),
                                           input.files.require(input.path)),
              ',');
  model.cpu.sources.push_back(sheet.source);
  for (const Row& row : sheet.rows) {
    DraftEntry* event = stored(model, row.at(Name).text);
    if (event == nullptr) continue;
    const std::string& alias = row.at(Alias).text;
    DraftEntry copy = *event;
    DraftEntry& target = alias.empty() ? *event : copy;
    if (contains(row.at(Filter).text, "="))
      target.set("Filter", filterTerms(row.at(Filter).text), row.at(Filter).origin);
    if (row.at(Filter).text.starts_with(":u0x")) target.values["UMask"] = row.at(Filter).text.substr(2);
    std::string scale = row.at(Scale).text;
    std::erase_if(scale, [](char c) { return c == '(' || c == ')'; });
    if (!scale.empty()) target.values["ScaleUnit"] = scale + (isDigit(scale.back()) ? "Bytes" : "");
    if (!row.at(Description).text.empty()) target.values["BriefDescription"] = row.at(Description).text;
    if (const Cell& formula = row.at(Formula); !formula.text.empty()) {
      // "X/..." is the event's own share of something, and is named after what it measures.
      const std::string& name = alias.empty() ? row.at(Name).text : alias;
      const bool isShare = formula.text.starts_with("X/");
      target.values["MetricName"] = isShare ? lower(name.substr(name.find('_', 4) + 1)) : name;
      target.set("MetricExpr",
                 isShare ? fmt::format("100 * {} / {}", name, formula.text.substr(2)) : formula.text,
                 formula.origin);
    }
    if (alias.empty()) continue;
    copy.set("EventName", alias, row.at(Alias).origin);
    store(model, std::move(copy), "");
  }
}

void addCounters(Model& model) {
  std::map<std::string, std::pair<std::set<std::string_view>, uint64_t>> units;
  for (const auto& [key, place] : model.events) {
    const DraftEntry& event = (*place.first)[place.second];
    if (contains(event.get("Unit"), "free_running")) continue;
    auto& [fixed, general] = units[event.get("Unit").empty() ? "core" : std::string(event.get("Unit"))];
    for (const std::string_view counter : split(event.get("Counter"), ',')) {
      const auto index = parseInteger(trim(counter));
      if (index && *index < 32) general = std::max(general, *index + 1);
      if (!index || *index >= 32) fixed.insert(counter);
    }
  }
  for (const auto& [unit, counters] : units) {
    model.cpu.files["counter.json"].push_back({{},
                                               {{"Unit", unit},
                                                {"CountersNumFixed", std::to_string(counters.first.size())},
                                                {"CountersNumGeneric", std::to_string(counters.second)}}});
  }
}

}  // namespace pmetric::intel

#include "convert/intel/model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/pmu_name.hpp"

namespace pmetric::intel {
namespace {

void addExtras(Model& model) {
  std::vector<DraftEntry>& metrics = model.metrics();
  for (const Toml* row : model.rows("cstates")) {
    for (const auto& [key, label] : {std::pair("core", "Core"), std::pair("pkg", "Pkg")}) {
      const std::string states = (*row)[key].text();
      for (const std::string_view state : split(states, ' ')) {
        metrics.push_back(
            {{},
             {{"MetricName", fmt::format("C{}_{}_Residency", state, label)},
              {"MetricExpr", fmt::format(R"(cstate_{}@c{}\-residency@ / msr@tsc@)", key, state)},
              {"BriefDescription", fmt::format("Share of the time that a {} spends in C{}",
                                               key[0] == 'c' ? "core" : "package", state)},
              {"MetricGroup", "Power"},
              {"ScaleUnit", "100%"}}});
      }
    }
  }
  for (const Toml* row : model.rows("extra")) {
    DraftEntry entry;
    for (const Toml& value : row->members()) {
      if (keyNamed(value.key()) != Key::Unknown) entry.values[value.key()] = value.text();
    }
    const auto needed = std::ranges::find(metrics, (*row)["needs"].text(),
                                          [](const DraftEntry& one) { return one.get("MetricName"); });
    if (needed != metrics.end()) entry.values["Unit"] = needed->get("Unit");
    const bool isReadable = model.perf->hasNanAndProbes || !contains(entry.get("MetricExpr"), "has_event");
    if (isReadable && (needed != metrics.end() || !(*row)["needs"])) metrics.push_back(std::move(entry));
  }
}

std::string descriptionOf(std::string_view group) {
  if (group.starts_with("TopdownL") || group.starts_with("tma_L"))
    return fmt::format("Level {} of the top-down tree", group[group[0] == 'T' ? 8 : 5]);
  if (group.starts_with("tma_issue"))
    return fmt::format("Metrics that Intel relates by the issue ${}", group.substr(4));
  if (group.ends_with("_group")) return fmt::format("The parts of {}", group.substr(0, group.size() - 6));
  return fmt::format("Intel's group {}", group);
}

}  // namespace

const Toml& data() {
  static const Toml parsed = Toml::parse("convert/data/intel.toml",
#include "intel.inc"
  );
  return parsed;
}

Model::Model(std::string shortName, const PerfVersion& version) : name(std::move(shortName)), perf(&version) {
  cpu.architecture = "x86";
  cpu.folder = fact("folder").empty() ? fileNameFor(name) : fact("folder");
  if (!fact("cpuid").empty()) cpu.cpuids = {fact("cpuid")};
  hybrid = !fact("atom_column").empty();
}

std::vector<const Toml*> Model::rows(std::string_view table) const {
  std::vector<const Toml*> own;
  for (const Toml& row : data()[table].items()) {
    if (!row["models"] || listed(row["models"].text(), name)) own.push_back(&row);
  }
  return own;
}

std::string Model::fact(std::string_view key) const {
  for (const Toml& row : data()["model"].items()) {
    if (row["name"].text() == name) return row[key].text();
  }
  return "";
}

bool Model::isChosen(const ImportOptions& options) const {
  return options.models.empty() || std::ranges::any_of(options.models, [&](const std::string& given) {
           return equalIgnoringCase(given, name) || namesCpu(lower(given), "x86/" + cpu.folder);
         });
}

std::vector<DraftEntry>& Model::metrics() {
  std::string prefix = fileNameFor(name);
  std::erase(prefix, '-');
  return cpu.files[prefix + "-metrics.json"];
}

const DraftEntry* Model::event(std::string_view unit, std::string_view eventName) const {
  const auto found = events.find({std::string(unit), lower(eventName)});
  return found == events.end() ? nullptr : &(*found->second.first)[found->second.second];
}

void finishMetrics(Model& model, bool withExtras) {
  if (withExtras && !model.metrics().empty()) addExtras(model);
  std::vector<std::pair<std::string, std::string>> constraints;
  for (const Toml* row : model.rows("constraint")) {
    std::string globs = (*row)["metrics"].text();
    std::ranges::replace(globs, '\n', ' ');
    for (const std::string_view glob : split(globs, ' '))
      constraints.emplace_back(fmt::format("tma_{}", glob), (*row)["constraint"].text());
  }
  for (DraftEntry& metric : model.metrics()) {
    const auto own = std::ranges::find_if(
        constraints, [&](const auto& one) { return matchesGlob(one.first, metric.get("MetricName")); });
    if (own != constraints.end()) metric.values.emplace("MetricConstraint", own->second);
    for (const std::string_view group : split(metric.get("MetricGroup"), ';'))
      model.cpu.groupDescriptions.emplace(group, descriptionOf(group));
  }
  std::ranges::stable_sort(model.metrics(), {}, [](const DraftEntry& metric) {
    return std::pair(metric.get("Unit"), metric.get("MetricName"));
  });
  std::erase_if(model.cpu.files, [](const auto& file) { return file.second.empty(); });
}

void placeInTree(DraftEntry& entry, std::set<std::string>& groups, const Model& model, size_t level,
                 const std::string& parent) {
  const std::string topdown = fmt::format("TopdownL{}", level);
  groups.insert({topdown, fmt::format("tma_L{}_group", level)});
  if (!parent.empty()) groups.insert(parent + "_group");
  if (level <= 2) entry.values["MetricgroupNoGroup"] = topdown;
  if (static_cast<int64_t>(level) > (*model.rows("default").front())["levels"].integer()) return;
  groups.insert("Default");
  entry.values["MetricgroupNoGroup"] += ";Default";
  entry.values["DefaultMetricgroupName"] = topdown;
}

void addGroups(std::set<std::string>& groups, std::string list) {
  std::ranges::replace(list, ',', ';');
  for (const std::string_view item : split(list, ';')) {
    const std::string_view group = trim(item);
    if (!group.empty())
      groups.insert(group.starts_with('$') ? fmt::format("tma_{}", group.substr(1)) : std::string(group));
    if (listed("TmaL1 TmaL2", group)) groups.insert(fmt::format("tma_L{}_group", group.back()));
  }
}

void describe(DraftEntry& entry, const std::string& description) {
  size_t end = description.find(". ");
  while (end != std::string::npos && end >= 3 && listed("i.e e.g", description.substr(end - 3, 3)))
    end = description.find(". ", end + 1);
  entry.values["BriefDescription"] = description.substr(0, end);
  if (end != std::string::npos) entry.values["PublicDescription"] = description;
}

}  // namespace pmetric::intel

#include "convert/intel/perfmon.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/parallel.hpp"
#include "convert/import/readers.hpp"
#include "convert/intel/json_files.hpp"
#include "convert/intel/perfmon_map.hpp"

namespace pmetric::intel {
namespace {

std::string columnNameOf(const Model& model) {
  return model.fact("column").empty() ? model.name : model.fact("column");
}

bool hasColumn(const TmaSheet& sheet, const Model& model) {
  return sheet.column(columnNameOf(model)) != nullptr || sheet.column(model.fact("atom_column")) != nullptr;
}

void addSheet(Model& model, const TmaSheet& sheet) {
  if (const auto* column = sheet.column(columnNameOf(model)))
    convertColumn(sheet, *column, model, model.hybrid ? "cpu_core" : "");
  if (const auto* column = sheet.column(model.fact("atom_column")))
    convertColumn(sheet, *column, model, "cpu_atom");
}

bool isEventFile(const MappedModel::File& file) {
  return listed("core hybridcore uncore", file.type) || file.type == "uncore experimental";
}

void addAllEvents(MappedModel& mapped, const FileSystem& files, const Path& root,
                  const ImportOptions& options) {
  Model& model = mapped.model;
  for (const MappedModel::File& file : mapped.files) {
    if (isEventFile(file) && files.isFile(file.path))
      addEvents(model, {files, file.path, options}, file.unit, contains(file.type, "experimental"));
    // A part of a checkout may well leave out the experimental events.
    if (isEventFile(file) && !files.isFile(file.path))
      model.cpu.skip(contains(file.type, "experimental") ? Severity::Note : Severity::Warning, file.origin,
                     "", "the file is missing");
  }
  for (const MappedModel::File& file : mapped.files) {
    if (file.type == "retire latency" && files.isFile(file.path))
      addLatencies(model, {files, file.path, options});
  }
  const Path aliases =
      root / "scripts/config" / fmt::format("perf-uncore-events-{}.csv", fileNameFor(model.name));
  if (files.isFile(aliases)) addUncoreAliases(model, {files, aliases, options});
  addCounters(model);
}

std::vector<DraftCpu> convertEach(std::vector<MappedModel> models, const ImportOptions& options,
                                  const std::function<void(MappedModel&)>& convert) {
  for (const std::string& given : options.models) {
    if (std::ranges::any_of(models,
                            [&](const MappedModel& one) { return one.model.isChosen({.models = {given}}); }))
      continue;
    std::vector<std::string_view> names;
    names.reserve(models.size());
    for (const MappedModel& one : models) names.emplace_back(one.model.name);
    throw Refusal(fmt::format("the input has no model '{}', only: {}", given, fmt::join(names, ", ")));
  }
  std::erase_if(models, [&](const MappedModel& one) { return !one.model.isChosen(options); });
  if (models.empty()) throw Refusal("the input has no model whose files are there");
  std::vector<DraftCpu> cpus(models.size());
  parallelFor(models.size(), options.jobs, [&](size_t at) {
    convert(models[at]);
    cpus[at] = std::move(models[at].model.cpu);
  });
  return cpus;
}

/// The models of the checkout that a file lies in; none with an event list of the user's own.
std::vector<MappedModel> modelsAround(const Path& path, const ImportOptions& options, Path& root) {
  const DiskFiles disk;
  for (root = path.parent_path(); root.has_relative_path() && options.events == nullptr;
       root = root.parent_path()) {
    if (isPerfmon(disk, root)) return readPerfmonMap(disk, root, options);
  }
  return {};
}

/// Our data's models that a sheet has a column for, and one for each column that is new to us.
std::vector<MappedModel> modelsOf(const TmaSheet& sheet, const ImportOptions& options) {
  std::vector<MappedModel> models;
  std::set<const TmaSheet::Column*> known;
  for (const Toml& row : data()["model"].items()) {
    Model model(row["name"].text(), *options.perf);
    known.insert({sheet.column(columnNameOf(model)), sheet.column(model.fact("atom_column"))});
    if (hasColumn(sheet, model)) models.push_back({std::move(model)});
  }
  for (const TmaSheet::Column& column : sheet.columns) {
    const bool isWanted =
        !options.models.empty() || !listed(data()["on_request"].text(), column.models.front());
    if (!known.contains(&column) && isWanted) models.push_back({Model(column.models.front(), *options.perf)});
  }
  return models;
}

}  // namespace

bool isPerfmon(const FileSystem& files, const Path& folder) {
  const std::string map =
      files.isFile(folder / "mapfile.csv") ? files.read(folder / "mapfile.csv").value_or("") : "";
  return contains(map, "GenuineIntel-") && contains(map, ".json,");
}

std::vector<DraftCpu> readPerfmon(const FileSystem& files, const Path& root, const ImportOptions& options) {
  std::deque<TmaSheet> sheets;
  for (const std::string name : {"TMA_Metrics-full", "E-core_TMA_Metrics"}) {
    const Path path = root / (files.isFile(root / (name + ".csv")) ? name + ".csv" : name + ".xlsx");
    if (files.isFile(path)) sheets.emplace_back(readMetricSheet(files, path, options));
  }
  std::vector<MappedModel> models = readPerfmonMap(files, root, options);
  std::erase_if(models, [&](const MappedModel& one) {
    return std::ranges::none_of(one.files, [&](const MappedModel::File& file) {
      return isEventFile(file) && files.isFile(file.path);
    });
  });
  return convertEach(std::move(models), options, [&](MappedModel& mapped) {
    Model& model = mapped.model;
    addAllEvents(mapped, files, root, options);
    for (const TmaSheet& sheet : sheets) addSheet(model, sheet);
    const bool lacksTma = model.metrics().empty();
    for (const MappedModel::File& file : mapped.files) {
      if (file.type != "metrics" || !files.isFile(file.path)) continue;
      const Path ready = file.path.parent_path() / "perf" / (file.path.stem().string() + "_perf.json");
      if (files.isFile(ready)) addPerfMetrics(model, {files, ready, options});
      addMetrics(model, {files, file.path, options}, file.unit, lacksTma);
    }
    finishMetrics(model, true);
  });
}

std::vector<DraftCpu> readOneFile(const FileSystem& files, const Path& path, bool holdsMetrics,
                                  const ImportOptions& options) {
  Path root;
  std::vector<MappedModel> models = modelsAround(path, options, root);
  const std::string stem = path.stem().string();
  const Path modelFolder = path.parent_path().parent_path();
  std::erase_if(models, [&](const MappedModel& one) { return root / one.model.name != modelFolder; });
  if (models.empty()) {
    const auto& rows = data()["model"].items();
    const auto row = std::ranges::find(rows, fileNameFor(stem.substr(0, stem.find('_'))),
                                       [](const Toml& one) { return one["folder"].text(); });
    models.push_back({Model(row != rows.end() ? (*row)["name"].text() : stem, *options.perf)});
    if (row == rows.end()) models[0].model.cpu = {};
  }
  return convertEach(std::move(models), options, [&](MappedModel& mapped) {
    const auto own = std::ranges::find(mapped.files, path, &MappedModel::File::path);
    const std::string unit = own != mapped.files.end()             ? own->unit
                             : mapped.model.hybrid && holdsMetrics ? "cpu_core"
                                                                   : "";
    if (!holdsMetrics)
      return addEvents(mapped.model, {files, path, options}, unit, contains(stem, "experimental"));
    if (!mapped.files.empty()) addAllEvents(mapped, DiskFiles(), root, options);
    addMetrics(mapped.model, {files, path, options}, unit, true);
    finishMetrics(mapped.model, false);
  });
}

std::vector<DraftCpu> readOneSheet(Sheet sheet, const Path& path, const ImportOptions& options) {
  const TmaSheet tma(std::move(sheet));
  Path root;
  std::vector<MappedModel> models = modelsAround(path, options, root);
  std::erase_if(models, [&](const MappedModel& one) { return !hasColumn(tma, one.model); });
  for (MappedModel& other : modelsOf(tma, options)) {
    if (std::ranges::none_of(models,
                             [&](const MappedModel& one) { return one.model.name == other.model.name; }))
      models.push_back(std::move(other));
  }
  ImportOptions chosen = options;
  if (chosen.models.empty() && options.events != nullptr) chosen.models = {options.events->path.filename()};
  return convertEach(std::move(models), chosen, [&](MappedModel& mapped) {
    if (!mapped.files.empty()) addAllEvents(mapped, DiskFiles(), root, options);
    addSheet(mapped.model, tma);
    finishMetrics(mapped.model, true);
  });
}

}  // namespace pmetric::intel

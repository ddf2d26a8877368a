#include "cli/vendor_input.hpp"

#include <algorithm>

#include "convert/import/readers.hpp"

namespace pmetric {
namespace {

const DiskFiles disk;

/// The options of a conversion, with the trees that they point into.
struct Setting {
  Setting(const LoadOptions& load, const Options& given) {
    options = {load.perf != nullptr ? load.perf : &newestPerf(),
               load.workingDirectory,
               load.jobs,
               given.models,
               given.sheet,
               given.columns,
               given.encoding};
    if (load.events) {
      events = loadTree(disk, {.paths = {*load.events},
                               .workingDirectory = load.workingDirectory,
                               .perf = options.perf,
                               .jobs = load.jobs});
      if (events.cpus.size() == 1) options.events = &events.cpus.front();
    }
    if (given.into.empty()) return;
    const auto noCpu = [](const ArchitectureFolder&, const CpuFolder&) { return false; };
    standards =
        loadTree(disk, {.paths = {std::filesystem::weakly_canonical(load.workingDirectory / given.into)},
                        .workingDirectory = load.workingDirectory,
                        .wanted = noCpu});
    const auto arm = std::ranges::find(standards.architectures, "arm64", &Architecture::family);
    if (arm == standards.architectures.end() || arm->standardFiles.empty())
      throw Refusal("--into " + given.into + " has no standard events of arm64");
    options.standards = &*arm;
  }

  Tree events;
  Tree standards;
  ImportOptions options;
};

void adjust(LoadOptions& load, const Setting& setting) {
  load.perf = setting.options.perf;
  load.eventsMayBeElsewhere = true;
  // git knows nothing of the converted files, so it cannot say which of them a change affects.
  load.wanted = nullptr;
}

}  // namespace

std::shared_ptr<VendorInput> VendorInput::open(const FileSystem& files, const LoadOptions& load,
                                               const Options& options) {
  std::vector<Path> others;
  std::vector<Path> vendors;
  for (const Path& path : load.paths) (isVendorInput(files, path) ? vendors : others).push_back(path);
  if (vendors.empty()) return nullptr;
  const Setting setting(load, options);
  auto input = std::make_shared<VendorInput>(files, load);
  input->load.paths = others;
  for (const Path& path : vendors) {
    const std::vector<Path> added = input->files.add(readVendorInput(files, path, setting.options),
                                                     ImportedFiles::home / path.relative_path(),
                                                     load.events.has_value(), setting.options);
    input->load.paths.insert(input->load.paths.end(), added.begin(), added.end());
  }
  adjust(input->load, setting);
  return input;
}

std::shared_ptr<VendorInput> VendorInput::import(const LoadOptions& load, const Options& options,
                                                 const Path& root) {
  const Setting setting(load, options);
  std::vector<DraftCpu> cpus;
  for (const Path& path : load.paths)
    std::ranges::move(readVendorInput(disk, path, setting.options), std::back_inserter(cpus));
  if (cpus.size() > 1 && std::ranges::any_of(cpus, [](const DraftCpu& cpu) { return cpu.folder.empty(); }))
    throw Refusal("an input that names no CPU has to be imported on its own");
  auto input = std::make_shared<VendorInput>(disk, load);
  input->isWritten = true;
  input->load.paths = input->files.add(std::move(cpus), root, load.events.has_value(), setting.options);
  adjust(input->load, setting);
  return input;
}

void VendorInput::restore(const Tree& tree, std::vector<Finding>& findings) const {
  files.relocate(tree, findings);
  // A sheet gives a new model no id, which matters only to a mapfile that is kept.
  for (const Architecture& architecture : tree.architectures) {
    if (isWritten || !architecture.mapfile || !isWithin(architecture.path, ImportedFiles::home)) continue;
    std::erase_if(findings,
                  [&](const Finding& one) { return one.where.file == &architecture.mapfile->source; });
  }
  std::ranges::move(files.skipped(), std::back_inserter(findings));
}

Tree loadImported(const std::shared_ptr<VendorInput>& input) {
  Tree tree = loadTree(input->files, input->load);
  tree.provenance = input;
  return tree;
}

Tree loadAnyFormat(const FileSystem& files, const LoadOptions& load, const Options& options) {
  const auto input = VendorInput::open(files, load, options);
  return input ? loadImported(input) : loadTree(files, load);
}

}  // namespace pmetric

#include "cli/config.hpp"

#include <fmt/format.h>

#include "grammar/finding.hpp"

namespace pmetric {
namespace {

Path nearestConfig(const FileSystem& files, Path folder) {
  for (; !files.isFile(folder / "pmetric.toml"); folder = folder.parent_path()) {
    if (!folder.has_relative_path()) return {};
  }
  return folder / "pmetric.toml";
}

}  // namespace

Config Config::load(const FileSystem& files, Path file, const std::vector<Path>& paths,
                    const Path& workingDirectory) {
  const bool searched = file.empty();
  for (size_t at = 0; searched && at < paths.size(); ++at) {
    const Path nearest = nearestConfig(files, paths[at]);
    if (at > 0 && nearest != file) {
      throw Refusal(fmt::format(
          "{} and {} have different pmetric.toml files; check them apart, or choose one with --config",
          displayPath(paths[0], workingDirectory), displayPath(paths[at], workingDirectory)));
    }
    file = nearest;
  }
  if (file.empty()) return {};
  auto text = files.read(file);
  if (!text) throw Refusal(fmt::format("cannot read {}: {}", file.string(), text.error()));
  Config config{file, Toml::parse(displayPath(file, workingDirectory), std::move(*text))};
  config.data.allowOnly("pmu fact claim");
  if (config.data["pmu"]) config.kernel.emplace(Kernel::builtIn()).extend(config.data["pmu"]);
  config.facts = readStatements(config.data["fact"], false);
  config.claims = readStatements(config.data["claim"], true);
  return config;
}

}  // namespace pmetric

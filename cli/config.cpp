#include "cli/config.hpp"

#include <fmt/format.h>

#include "cli/rule_catalogue.hpp"

namespace pmetric {

Path Config::nearest(const FileSystem& files, Path path, const char* name) {
  for (; !files.isFile(path / name); path = path.parent_path()) {
    if (!path.has_relative_path()) return {};
  }
  return path / name;
}

Path Config::find(const FileSystem& files, const std::vector<Path>& paths) {
  Path first = nearest(files, paths.front());
  for (const Path& path : paths) {
    if (nearest(files, path) == first) continue;
    throw Refusal(fmt::format(
        "{} and {} have different pmetric.toml files; check them apart, or choose one with --config",
        paths[0].string(), path.string()));
  }
  return first;
}

Toml readToml(const FileSystem& files, const Path& file, const Path& workingDirectory) {
  return Toml::parse(displayPath(file, workingDirectory), files.require(file));
}

Config Config::load(const FileSystem& files, const Path& file, const Path& workingDirectory) {
  if (file.empty()) return {};
  Config config{file, readToml(files, file, workingDirectory)};
  config.data.allowOnly("severity override waiver pmu fact claim");
  if (config.data["pmu"]) config.kernel.emplace(Kernel::builtIn()).extend(config.data["pmu"]);
  config.facts = readStatements(config.data["fact"], false);
  config.claims = readStatements(config.data["claim"], true);
  config.policy = Policy(config.data, file.parent_path(), [](std::string_view rule) {
    return ruleNamed(rule) != nullptr ? "" : unknownRuleMessage(rule);
  });
  return config;
}

}  // namespace pmetric

#pragma once

#include <ostream>

#include "arch/file_system.hpp"

namespace pmetric {

/// The surroundings of a run, which tests replace.
struct Console {
  std::ostream& out;
  std::ostream& err;
  Path workingDirectory;
  bool colour = false;
  /// Whether a person watches standard error, so that a progress line is of use.
  bool interactive = false;
  /// What a command has loaded. It lives as long as the console, which main never takes the time to free.
  std::vector<std::shared_ptr<const void>> models;

  template <typename Model>
  Model& keep(Model model) {
    auto kept = std::make_shared<Model>(std::move(model));
    models.push_back(kept);
    return *kept;
  }

  /// A path that the user typed, made absolute.
  Path resolve(const Path& path) const {
    std::error_code error;
    Path full = std::filesystem::weakly_canonical(workingDirectory / path, error);
    if (error) full = (workingDirectory / path).lexically_normal();
    return full.has_filename() ? full : full.parent_path();
  }
};

enum ExitStatus : uint8_t { Clean = 0, Findings = 1, Refused = 2 };

}  // namespace pmetric

#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "arch/tree.hpp"
#include "grammar/finding.hpp"

namespace pmetric::test {

using Files = std::map<std::string, std::string>;
using Keys = std::map<std::string, std::string>;

/// One entry as JSON text.
std::string metric(const std::string& name, const std::string& formula, Keys more = {});
std::string event(const std::string& name, const std::string& code, Keys more = {});
std::string array(const std::vector<std::string>& entries);

/// A tree with the CPU x86/toy, which has the events a, b, c and d, and these entries in metrics.json.
Files toy(const std::vector<std::string>& entries, const std::string& cpuid = "GenuineIntel-6-8F");
/// The same as arm64/acme/toy, with no event of its own.
Files armToy(const std::vector<std::string>& entries);

/// Loads files that lie under /arch, or whatever `options.paths` picks of them.
Tree load(const Files& files, std::string_view perf = "7.0", LoadOptions options = {});

/// "rule name" for each lint finding of at least this severity.
std::vector<std::string> lintLabels(const Files& files, std::string_view perf = "7.0",
                                    Severity least = Severity::Warning);
/// The same for the findings of `verify`.
std::vector<std::string> verifyLabels(const Files& files, Severity least = Severity::Warning);
std::vector<std::string> labels(const std::vector<Finding>& findings, Severity least = Severity::Warning);

}  // namespace pmetric::test

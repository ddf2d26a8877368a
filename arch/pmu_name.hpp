#pragma once

#include <string>
#include <string_view>

#include "grammar/perf_version.hpp"

namespace pmetric {

/// The PMU of an entry without a Unit: every core PMU.
constexpr std::string_view defaultCore = "default_core";

/// The PMU name that perf's build gives an entry with this Unit.
std::string pmuOfUnit(std::string_view unit, const PerfVersion& perf);
/// Whether a PMU is one kind of core of a hybrid CPU.
bool isHybridCore(std::string_view pmu);
bool isCorePmu(std::string_view pmu);
/// As reports give it, which is empty for `defaultCore`.
std::string_view shownPmu(std::string_view pmu);
/// What follows a name to tell the kinds of core apart, such as " (cpu_atom)"; otherwise empty.
std::string coreSuffix(std::string_view pmu);
std::string_view withoutUncorePrefix(std::string_view pmu);
/// Whether `written`, from a formula, can name an instance of the PMU that the tables call `pmu`.
bool namesPmu(std::string_view written, std::string_view pmu);
/// Shell-style matching with *, ? and [].
bool matchesGlob(const std::string& pattern, std::string_view text);

}  // namespace pmetric

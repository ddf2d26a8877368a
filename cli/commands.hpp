#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"

namespace pmetric {

// One for each file of commands/. A job that cannot be done throws Refusal.
ExitStatus runLint(const Options& options, Console& console);
ExitStatus runEval(const Options& options, Console& console);
ExitStatus runRules(const Options& options, Console& console);

}  // namespace pmetric

#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"

namespace pmetric {

// These are in commands/. A job that cannot be done throws Refusal.
ExitStatus runCheck(const Options& options, Console& console);
ExitStatus runLint(const Options& options, Console& console);
ExitStatus runVerify(const Options& options, Console& console);
ExitStatus runDiff(const Options& options, Console& console);
ExitStatus runExpand(const Options& options, Console& console);
ExitStatus runCollapse(const Options& options, Console& console);
ExitStatus runPercent(const Options& options, Console& console);
ExitStatus runImport(const Options& options, Console& console);
ExitStatus runExport(const Options& options, Console& console);
ExitStatus runLive(const Options& options, Console& console);
ExitStatus runShow(const Options& options, Console& console);
ExitStatus runPlan(const Options& options, Console& console);
ExitStatus runEval(const Options& options, Console& console);
ExitStatus runEvalOnTree(const Options& options, Console& console);
ExitStatus runRules(const Options& options, Console& console);

}  // namespace pmetric

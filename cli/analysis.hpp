#pragma once

#include "arch/tree.hpp"
#include "cli/config.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/report.hpp"

namespace pmetric {

struct Stages {
  bool lint = false;
  bool verify = false;
};

/// Runs the rules and the checker on a loaded tree, and gathers what they say. The report points into the
/// tree.
Report analyse(Tree& tree, Stages stages, const Options& options, const Config& config, unsigned jobs,
               Console& console);

}  // namespace pmetric

#pragma once

#include <tl/expected.hpp>

#include "cli/console.hpp"
#include "cli/options.hpp"

namespace pmetric {

using Command = ExitStatus (*)(const Options&, Console&);

struct Invocation {
  /// The first word, such as "convert".
  std::string name;
  Command command = nullptr;
  Options options;
};

/// Where there is nothing to run, this prints the help or the mistake, and gives the exit status.
tl::expected<Invocation, ExitStatus> readCommandLine(std::vector<std::string> arguments, Console& console);

}  // namespace pmetric


#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "cli/run.hpp"

#ifdef PMETRIC_MIMALLOC
#include <mimalloc.h>
#endif

int main(int argc, char** argv) {
#ifdef PMETRIC_MIMALLOC
  // Page faults are otherwise a fifth of a run on a whole tree.
  mi_option_enable(mi_option_large_os_pages);
#endif

  std::ios::sync_with_stdio(false);
  const char* noColour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  const bool plain = (noColour != nullptr && *noColour != '\0') ||
                     (terminal != nullptr && std::string_view(terminal) == "dumb");
  std::error_code ignored;
  pmetric::Console console{.out = std::cout,
                           .err = std::cerr,
                           .workingDirectory = std::filesystem::current_path(ignored),
                           .colour = isatty(STDOUT_FILENO) == 1 && !plain,
                           .interactive = isatty(STDERR_FILENO) == 1};
  // Ending here, with the output flushed, saves freeing the models that the console still holds.
  std::_Exit(pmetric::run({argv + 1, argv + argc}, console));
}

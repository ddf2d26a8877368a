#include "cli/run.hpp"

#include <fmt/format.h>

#include "cli/command_line.hpp"
#include "cli/output/terminal.hpp"
#include "grammar/text.hpp"
#include "verify/symbolic/solver/z3.hpp"

namespace pmetric {
namespace {

ExitStatus invoke(const Invocation& call, Console& console) {
  if (!hasZ3() && listed("check verify diff convert", call.name)) {
    throw Refusal(
        fmt::format("'{}' needs Z3, which the static build leaves out; use the full build. This one "
                    "has lint, live, show, plan, eval and rules",
                    call.name));
  }
  return call.command(call.options, console);
}

}  // namespace

int run(std::vector<std::string> arguments, Console& console) {
  try {
    const auto call = readCommandLine(std::move(arguments), console);
    const ExitStatus status = call ? invoke(*call, console) : call.error();
    if (console.out.flush()) return status;
    console.err << "pmetric: cannot write the output\n";
  } catch (const std::bad_alloc&) {
    console.err << "pmetric: out of memory; take fewer CPUs at a time, with --cpu\n";
  } catch (const std::exception& error) {
    console.err << "pmetric: " << printable(error.what()) << '\n';
  }
  return Refused;
}

}  // namespace pmetric

#include "cli/analysis.hpp"
#include "cli/commands.hpp"
#include "cli/loading.hpp"
#include "cli/show/explanation.hpp"
#include "verify/symbolic/solver/z3.hpp"

namespace pmetric {

ExitStatus runShow(const Options& options, Console& console) {
  Loaded& loaded = loadWithConfig(options, console);
  Tree& tree = loaded.tree;
  if (std::ranges::all_of(tree.cpus, [](const Cpu& cpu) { return cpu.metrics.empty(); }))
    throw Refusal("nothing to show: found no metric");
  const Selection selection(options.metrics);
  const Palette palette(console.colour);
  if (options.format == "dot") {
    writeDot(console.out, tree, selection);
  } else if (options.format == "text" && selection.isAll()) {
    writeListing(console.out, tree, palette);
  } else {
    const std::vector<Result> results =
        selection.isAll() || !hasZ3() ? std::vector<Result>() : provedAbout(loaded, options, console);
    const std::vector<Explanation> all = explain(tree, selection, results);
    options.format == "json" ? writeExplanationsJson(console.out, all)
                             : writeExplanationsText(console.out, all, palette);
    if (!selection.isAll() && !hasZ3()) console.err << "pmetric: the static build leaves out the proofs\n";
  }
  return Clean;
}

}  // namespace pmetric

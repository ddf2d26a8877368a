#include <fmt/format.h>

#include "arch/pmu_name.hpp"
#include "cli/show/explanation.hpp"

namespace pmetric {
namespace {

/// Graphviz gives a meaning to backslashes and to HTML entities in a label.
std::string label(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text))
    escaped += c == '&' ? "&amp;" : c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return '"' + escaped + '"';
}

void writeCpu(std::ostream& out, const Cpu& cpu, size_t number, const Selection& selection) {
  const std::vector<bool> shown = selection.withInner(cpu);
  std::set<NodeId> events;
  for (MetricId id = 0; id < cpu.metrics.size(); ++id) {
    const Metric& metric = cpu.metrics[id];
    if (!shown[id]) continue;
    const std::string name = std::string(metric.name) + coreSuffix(metric.pmu);
    out << fmt::format("  m{}_{} [label={}, style=\"rounded,filled\", fillcolor=\"{}\"];\n", number, id,
                       label(name), selection.picks(metric) ? "#a6cee3" : "#e8f1f8");
    for (const Binding& binding : metric.expr.bindings) {
      if (binding.metric != noIndex && shown[binding.metric])
        out << fmt::format("  m{0}_{1} -> m{0}_{2};\n", number, id, binding.metric);
      if (binding.metric != noIndex || cpu.graph[binding.leaf].op != Op::Name) continue;
      if (events.insert(binding.leaf).second)
        out << fmt::format("  e{}_{} [label={}, color=gray50];\n", number, binding.leaf,
                           label(cpu.graph.symbols[cpu.graph[binding.leaf].symbol].name));
      out << fmt::format("  m{0}_{1} -> e{0}_{2} [color=gray50];\n", number, id, binding.leaf);
    }
  }
}

}  // namespace

void writeDot(std::ostream& out, const Tree& tree, const Selection& selection) {
  out << "digraph metrics {\n  rankdir=LR;\n  node [shape=box, fontname=\"Helvetica\"];\n";
  for (size_t at = 0; at < tree.cpus.size(); ++at) {
    if (tree.cpus.size() > 1)
      out << fmt::format("subgraph cluster_{} {{\n  label={};\n", at, label(tree.cpus[at].name));
    writeCpu(out, tree.cpus[at], at, selection);
    if (tree.cpus.size() > 1) out << "}\n";
  }
  out << "}\n";
}

}  // namespace pmetric

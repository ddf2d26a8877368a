#include "lint/peers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "arch/definitions.hpp"
#include "arch/link.hpp"
#include "arch/parallel.hpp"
#include "grammar/evaluate.hpp"
#include "grammar/finding.hpp"

namespace pmetric {
namespace {

constexpr size_t largestFormula = 500;

/// A count that depends only on what the event is called, so that it is the same on every CPU.
double countFor(const Symbol& symbol, const Counter& counter) {
  if (symbol.op == Op::HasEvent) return 1;
  std::string name = counter.eventName.empty()
                         ? symbol.label()
                         : fmt::format("{}{}:{}", spelling(symbol.op), counter.eventName, counter.modifiers);
  for (const Term& term : counter.terms)
    name += fmt::format(",{}={}", term.name, parseInteger(term.value.value_or("1")).value_or(0));
  return 1000 + static_cast<double>(stableHash(lower(name)) % 1'000'003) / 1000;
}

/// A whole number comes from a clamp or a constant, and says nothing about the formula.
std::string keyOf(double value) {
  return std::isfinite(value) && value != std::round(value) ? fmt::format("{:.9e}", value) : "";
}

void fill(Profile& profile, const Cpu& cpu) {
  std::vector<double> inputs;
  for (SymbolId id = 0; id < cpu.graph.symbols.size(); ++id)
    inputs.push_back(countFor(cpu.graph.symbols[id], cpu.counters[id]));
  std::vector<double> values;
  evaluate(cpu.graph, inputs, newestPerf(), values);
  Expression plain{cpu.graph.nodes, {}};
  for (Node& node : plain.nodes) node.number = node.number == 0 ? 0 : 1;
  std::vector<double> shapes;
  evaluate(plain, inputs, newestPerf(), shapes);
  profile.name = cpu.name;
  for (const Metric& metric : cpu.metrics) {
    if (!metric.expr.sound()) continue;
    const double power = std::pow(10.0, cpu.dimensions[metric.expr.root()].decade);
    const double value = values[metric.expr.root()] / power;
    std::vector<std::string> groups;
    for (const std::string_view group : metric.groups) groups.emplace_back(group);
    std::ranges::sort(groups);
    size_t events = 0;
    for (const NodeId id : cpu.graph.reachable(metric.expr.root(), largestFormula)) {
      if (isSymbol(cpu.graph[id].op)) events += std::hash<double>()(values[id]);
    }
    profile.items.push_back({&metric, keyOf(value), keyOf(shapes[metric.expr.root()]), events,
                             power * metric.scale.factor, metric.scale.label,
                             fmt::format("{}", fmt::join(groups, ";"))});
  }
  for (const Profile::Item& item : profile.items) {
    profile.byName[item.definition->name].push_back(&item);
    if (!item.formula.empty()) profile.byFormula.emplace(item.formula, &item);
  }
}

/// On x86 the CPU id names the vendor, and elsewhere the folder above the CPU's does.
std::string_view vendorOf(const Cpu& cpu) {
  if (cpu.architecture->family == "x86" && !cpu.cpuids.empty())
    return std::string_view(cpu.cpuids[0]).substr(0, cpu.cpuids[0].find('-'));
  return std::string_view(cpu.folder).substr(0, cpu.folder.rfind('/') + 1);
}

}  // namespace

PeerGroups::PeerGroups(const Tree& tree, const std::string& like, unsigned jobs) {
  for (const Cpu& cpu : tree.cpus) {
    order_.push_back(&cpu);
    if (like_ == nullptr && !like.empty() && namesCpu(like, cpu.name)) like_ = &cpu;
  }
  if (!like.empty() && like_ == nullptr)
    throw Refusal(fmt::format("--like {}: the architecture has no such CPU", like));
  std::vector<const Cpu*> all = order_;
  FormulaCache formulas(*tree.perf);
  for (const Architecture& architecture : tree.architectures) {
    Cpu& cpu = standards_[&architecture] = {.name = "the standard metrics",
                                            .architecture = &architecture,
                                            .perf = tree.perf,
                                            .files = architecture.standardFiles,
                                            .hasEventList = false};
    collectDefinitions(cpu, formulas);
    linkMetrics(cpu);
    all.push_back(&cpu);
  }
  for (const Cpu* cpu : all) profiles_[cpu];
  parallelFor(all.size(), jobs, [&](size_t at) { fill(profiles_.at(all[at]), *all[at]); });
}

Peers PeerGroups::of(const Cpu& cpu) const {
  Peers peers{&profiles_.at(&cpu), {}, like_ != nullptr};
  if (like_ == nullptr) peers.others.push_back(&profiles_.at(&standards_.at(cpu.architecture)));
  for (const Cpu* other : order_) {
    const bool isPeer = like_ != nullptr
                            ? other == like_
                            : other->architecture == cpu.architecture && vendorOf(*other) == vendorOf(cpu);
    if (isPeer && other != &cpu) peers.others.push_back(&profiles_.at(other));
  }
  return peers;
}

}  // namespace pmetric

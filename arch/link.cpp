#include "arch/link.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "arch/components.hpp"
#include "arch/event_resolver.hpp"
#include "arch/pmu_name.hpp"
#include "grammar/nearest.hpp"
#include "grammar/print.hpp"
#include "grammar/requested.hpp"

namespace pmetric {
namespace {

using Kind = NameFault::Kind;

NodeId leafFor(Cpu& cpu, Symbol symbol, std::string_view scope) {
  if (symbol.op == Op::Literal) symbol.name = lower(symbol.name);
  const bool isEvent = symbol.op != Op::Literal && symbol.op != Op::CpuId;
  std::string key = symbol.label();
  if (isEvent && isHybridCore(scope)) key.append(" ").append(scope);
  if (const auto known = cpu.leaves.find(key); known != cpu.leaves.end()) return known->second;
  cpu.counters.push_back(isEvent ? resolveEvent(cpu, symbol.name, scope) : Counter());
  return cpu.leaves[key] = cpu.graph.addSymbol(std::move(symbol));
}

std::optional<NameFault> literalFault(const std::string& literal, const Cpu& cpu) {
  const PerfVersion& perf = *cpu.perf;
  const std::string& family = cpu.architecture->family;
  if (lower(literal) == "#slots" && !family.empty() && family != "arm64") {
    return NameFault{Kind::UnknownLiteral, "the literal '#slots' only has a value on arm64",
                     "write the pipeline's width as a number"};
  }
  if (perf.knowsLiteral(literal)) return std::nullopt;
  NameFault fault{Kind::UnknownLiteral, fmt::format("unknown literal '{}'", clip(literal)),
                  Nearest(literal)
                      .offerWords(perf.literals)
                      .advice(fmt::format("perf {} has: {}", perf.name, perf.literals))};
  if (perf.knowsLiteral(lower(literal))) fault.fix = lower(literal);
  return fault;
}

/// Rewords "unknown event" where the name is, or is close to, a metric's.
NameFault asMetricFault(const Cpu& cpu, const std::string& name, std::string_view scope, NameFault fault) {
  if (const auto other = cpu.metricIndex.find(name); other != cpu.metricIndex.end()) {
    const Metric& metric = cpu.metrics[other->second];
    if (metric.system) {
      return {Kind::UnknownMetric,
              fmt::format("'{}' is a metric of a sys/ folder, where perf does not look up references", name),
              "write out its formula"};
    }
    return {
        Kind::UnknownMetric,
        fmt::format("'{}' is a metric of {}, which a metric of {} cannot refer to", name, metric.pmu, scope),
        "give both metrics the same Unit, or write out the formula"};
  }
  if (!cpu.suggestsNames()) return fault;
  Nearest nearest(name);
  for (const Metric& metric : cpu.metrics) {
    if (!metric.system && metric.pmu == scope) nearest.offer(metric.name);
  }
  if (nearest.name().empty() || nearest.distance() >= fault.distance) return fault;
  return {Kind::UnknownMetric, fmt::format("unknown metric '{}'", clip(name)), nearest.advice("")};
}

Binding bindSymbol(Cpu& cpu, const Symbol& symbol, std::string_view scope) {
  const MetricId metric =
      symbol.op == Op::Name || symbol.op == Op::SourceCount ? cpu.findMetric(symbol.name, scope) : noIndex;
  if (metric != noIndex) {
    Binding binding{.metric = metric};
    const std::string_view declared = cpu.metrics[metric].name;
    if (symbol.op == Op::SourceCount) {
      binding.fault = {Kind::MalformedEvent,
                       fmt::format("source_count needs an event, but '{}' is a metric", declared),
                       "name one of its events"};
    } else if (declared != symbol.name) {
      binding.fault = {
          Kind::WrongCase,
          fmt::format("'{}' differs in case from the metric '{}', so perf yields NaN", symbol.name, declared),
          fmt::format("write '{}'", declared), escapeName(declared)};
    }
    return binding;
  }
  Binding binding{.leaf = leafFor(cpu, symbol, scope)};
  binding.fault =
      symbol.op == Op::Literal ? literalFault(symbol.name, cpu) : cpu.counterAt(binding.leaf).fault;
  if (binding.fault && binding.fault->kind == Kind::UnknownEvent && symbol.op == Op::Name) {
    binding.fault = asMetricFault(cpu, symbol.name, scope, *binding.fault);
  }
  if (binding.fault) ++cpu.faultyNames;
  return binding;
}

void bindNames(Cpu& cpu, Formula& formula, std::string_view scope) {
  if (!formula.parsed()) return;
  const Syntax& syntax = *formula.syntax;
  std::vector<double> known;
  formula.bindings.reserve(syntax.symbols.size());
  for (const Symbol& symbol : syntax.symbols) {
    Binding& binding = formula.bindings.emplace_back(bindSymbol(cpu, symbol, scope));
    // An event that is missing is no fault in has_event, whose job is to say so.
    known.push_back(symbol.op == Op::HasEvent && binding.fault ? 0 : NAN);
    if (symbol.op == Op::HasEvent) binding.fault.reset();
  }
  const Requests requests = requestedSymbols(syntax, known, *cpu.perf);
  for (SymbolId id = 0; id < syntax.symbols.size(); ++id) {
    // The lexer looks up a literal wherever it stands.
    formula.bindings[id].needed = requests.needed[id] || syntax.symbols[id].op == Op::Literal;
    if (!formula.bindings[id].needed) formula.bindings[id].fault.reset();
  }
  if (requests.failure) {
    formula.abandoned = {FormulaProblem::Kind::Syntax, syntax.spans[requests.failure->node].token,
                         std::string(requests.failure->reason), "correct the divisor"};
  }
}

/// Puts a bound formula into the graph, unless it or a metric that it needs is broken.
void addToGraph(Cpu& cpu, Formula& formula) {
  if (!formula.parsed() || formula.abandoned) return;
  std::vector<NodeId> leaves;
  for (const Binding& binding : formula.bindings) {
    const bool innerSound = binding.metric == noIndex || cpu.metrics[binding.metric].expr.sound();
    if ((binding.fault && binding.fault->kind != Kind::NotInDriver) || (binding.needed && !innerSound))
      return;
    leaves.push_back(binding.metric == noIndex ? binding.leaf
                     : binding.needed          ? cpu.metrics[binding.metric].expr.root()
                                               : cpu.graph.number(NAN));
  }
  formula.nodes = cpu.graph.insert(*formula.syntax, leaves);
}

}  // namespace

void linkMetrics(Cpu& cpu) {
  Edges references(cpu.metrics.size());
  for (MetricId id = 0; id < cpu.metrics.size(); ++id) {
    Metric& metric = cpu.metrics[id];
    bindNames(cpu, metric.expr, metric.pmu);
    bindNames(cpu, metric.threshold, metric.pmu);
    for (const Binding& binding : metric.expr.bindings) {
      if (binding.metric != noIndex && binding.needed) references[id].push_back(binding.metric);
    }
  }
  uint32_t rank = 0;
  for (const std::vector<MetricId>& component : stronglyConnected(references)) {
    for (const MetricId id : component) cpu.metrics[id].rank = rank++;
    if (std::vector<MetricId> cycle = shortestCycle(references, component); !cycle.empty()) {
      cpu.cycles.push_back(std::move(cycle));
    } else {
      addToGraph(cpu, cpu.metrics[component[0]].expr);
    }
  }
  for (Metric& metric : cpu.metrics) addToGraph(cpu, metric.threshold);
  measureGraph(cpu);
}

Formula linkFormula(Cpu& cpu, std::shared_ptr<const Syntax> syntax, std::string_view scope) {
  Formula formula{.syntax = std::move(syntax)};
  bindNames(cpu, formula, scope);
  addToGraph(cpu, formula);
  measureGraph(cpu);
  return formula;
}

}  // namespace pmetric

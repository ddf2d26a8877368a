#include <fmt/format.h>

#include <cmath>

#include "arch/calculation.hpp"
#include "arch/link.hpp"
#include "arch/pmu_name.hpp"
#include "cli/commands.hpp"
#include "cli/loading.hpp"
#include "cli/output/json.hpp"
#include "cli/output/text.hpp"
#include "cli/settings.hpp"
#include "cli/show/explanation.hpp"

namespace pmetric {
namespace {

/// The Unit under which the formula's metrics are found: on a hybrid CPU, the big core's if it has them.
std::string_view scopeFor(const Cpu& cpu, const Syntax& syntax) {
  for (const Symbol& symbol : syntax.symbols) {
    const auto first = cpu.metricIndex.find(symbol.name);
    if (first == cpu.metricIndex.end()) continue;
    return cpu.findMetric(symbol.name, "cpu_core") != noIndex ? "cpu_core" : cpu.metrics[first->second].pmu;
  }
  return defaultCore;
}

class TreeEvaluation {
 public:
  TreeEvaluation(Cpu& cpu, const Options& options)
      : cpu_(cpu),
        source_("<formula>", options.subject),
        machine_{parseSettings(options.settings), options.cpuid} {
    const auto syntax = std::make_shared<Syntax>(parse(options.subject, Dialect::RunTime, *cpu.perf));
    formula = linkFormula(cpu, syntax, scopeFor(cpu, *syntax));
    // Setting a metric's name would be ignored, and the result taken for what it is not.
    for (const auto& [name, count] : machine_.values) {
      if (cpu.metricIndex.contains(name))
        throw Refusal(fmt::format("--set {}: that is a metric; set its events", name));
      counts_[name] = count;
    }
    machine_.hasEvent = [this](NodeId leaf) { return counts_.contains(nameAt(leaf)); };
    if (const auto problem = syntax->error ? syntax->error : formula.abandoned)
      fail(ruleFor(problem->kind), problem->span, problem->message, problem->advice);
    for (SymbolId id = 0; id < formula.bindings.size(); ++id) {
      const Binding& binding = formula.bindings[id];
      const char* rule = syntax->symbols[id].op == Op::Literal ? "unknown-literal"
                         : binding.metric != noIndex           ? "unknown-metric"
                                                               : "unknown-event";
      if (binding.fault && !formula.sound())
        fail(rule, syntax->symbolSpans[id], binding.fault->message, binding.fault->advice);
      if (!binding.fault && binding.needed && binding.metric != noIndex &&
          !cpu.metrics[binding.metric].expr.sound())
        fail(rule, syntax->symbolSpans[id], "perf cannot work out this metric", "'pmetric lint' says why");
    }
    if (!formula.sound()) return;
    const Calculation calculation(cpu, formula.root(), machine_);
    for (const std::string& name : calculation.unanswered())
      fail("unknown-literal", syntax->spans.back().whole, name + " has no value",
           fmt::format("give --set '{}=VALUE'", name));
    for (const Calculation::Input& input : calculation.inputs())
      events[nameAt(input.leaf)] = countOf(input.leaf);
  }

  double valueOf(const Formula& part) const {
    if (!part.sound()) return NAN;
    const Calculation calculation(cpu_, part.root(), machine_);
    std::vector<double> counts;
    for (const Calculation::Input& input : calculation.inputs()) {
      const double count = countOf(input.leaf);
      counts.push_back(input.isSourceCount && !std::isnan(count)
                           ? machine_.value(fmt::format("source_count({})", nameAt(input.leaf)), 1)
                           : count);
    }
    const double value = calculation.value(counts);
    return std::isnan(value) ? NAN : value;
  }

  Formula formula;
  std::vector<Finding> findings;
  std::map<std::string, double> events;

 private:
  const std::string& nameAt(NodeId leaf) const { return cpu_.graph.symbols[cpu_.graph[leaf].symbol].name; }
  double countOf(NodeId leaf) const {
    return counts_.contains(nameAt(leaf)) ? counts_.at(nameAt(leaf)) : NAN;
  }

  void fail(std::string_view rule, Span span, std::string message, std::string advice) {
    findings.push_back({rule, Severity::Error, {&source_, span}, std::move(message), std::move(advice)});
  }

  const Cpu& cpu_;
  SourceFile source_;
  MachineFacts machine_;
  CaselessMap<double> counts_;
};

}  // namespace

ExitStatus runEvalOnTree(const Options& options, Console& console) {
  Cpu& cpu = loadWithConfig(options, console).onlyCpu();
  const TreeEvaluation evaluation(cpu, options);
  const bool sound = evaluation.findings.empty();
  const auto inner =
      options.explain && sound ? innerTree(cpu, evaluation.formula) : std::vector<Explanation::Inner>();
  if (options.format == "json") {
    JsonWriter json(console.out);
    std::vector<std::string_view> names;
    names.reserve(evaluation.events.size());
    for (const auto& event : evaluation.events) names.emplace_back(event.first);
    if (sound) json.member("value", evaluation.valueOf(evaluation.formula)).strings("events", names);
    json.array("inner", inner, [&](JsonWriter& item, const Explanation::Inner& one) {
      item.member("metric", one.metric->name)
          .count("depth", one.depth)
          .member("value", evaluation.valueOf(one.metric->expr));
    });
    writeFindings(json, evaluation.findings);
  } else if (!sound) {
    writeFindings(console.out, evaluation.findings, Palette(console.colour));
  } else {
    console.out << fmt::format("{}\n", evaluation.valueOf(evaluation.formula));
    for (const Explanation::Inner& one : inner)
      console.out << fmt::format("{:{}}{} = {}\n", "", 2 * std::min<size_t>(one.depth + 1, 30),
                                 printable(one.metric->name), evaluation.valueOf(one.metric->expr));
    for (const auto& [name, count] : evaluation.events) {
      if (options.explain)
        console.out << fmt::format("  event {} = {}{}\n", printable(name), count,
                                   std::isnan(count) ? " (not set)" : "");
    }
  }
  return sound ? Clean : Findings;
}

}  // namespace pmetric

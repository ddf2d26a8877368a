#include "arch/calculation.hpp"

#include <fmt/format.h>

#include <cmath>

#include "grammar/requested.hpp"

namespace pmetric {
namespace {

double answerFor(const Cpu& cpu, NodeId leaf, const MachineFacts& machine) {
  const Symbol& symbol = cpu.graph.symbols[cpu.graph[leaf].symbol];
  if (symbol.op == Op::Name || symbol.op == Op::SourceCount) return NAN;
  if (const double given = machine.value(symbol.label(), NAN); !std::isnan(given)) return given;
  if (symbol.op == Op::HasEvent)
    return (machine.hasEvent ? machine.hasEvent(leaf) : !cpu.counterAt(leaf).fault) ? 1 : 0;
  if (symbol.op != Op::CpuId || machine.cpuid.empty()) return NAN;
  return CpuidPattern(architectureOfId(machine.cpuid), symbol.name, *cpu.perf).matches(machine.cpuid) ? 1 : 0;
}

}  // namespace

double MachineFacts::value(const std::string& name, double otherwise) const {
  const auto found = values.find(name);
  return found == values.end() ? otherwise : found->second;
}

std::string withParameter(std::string_view name, unsigned parameter) {
  return fmt::format("{}", fmt::join(split(name, '?'), std::to_string(parameter)));
}

Calculation::Calculation(const Cpu& cpu, NodeId root, const MachineFacts& machine) : perf_(cpu.perf) {
  std::vector<NodeId> leaves;
  expression_ = cpu.graph.extract(root, leaves);
  std::erase_if(leaves, [&](NodeId id) { return !isSymbol(cpu.graph[id].op); });
  for (const NodeId leaf : leaves) answers_.push_back(answerFor(cpu, leaf, machine));
  const Requests requests = requestedSymbols(expression_, answers_, *perf_);
  for (SymbolId id = 0; id < leaves.size(); ++id) {
    const Symbol& symbol = expression_.symbols[id];
    if (!requests.needed[id]) continue;
    if (symbol.op == Op::Name || symbol.op == Op::SourceCount) {
      inputs_.push_back({leaves[id], id, symbol.op == Op::SourceCount});
    } else if (std::isnan(answers_[id])) {
      unanswered_.push_back(symbol.label());
    }
  }
}

std::span<const double> Calculation::values(std::span<const double> counts) const {
  thread_local std::vector<double> symbols;
  thread_local std::vector<double> all;
  symbols = answers_;
  for (size_t at = 0; at < inputs_.size(); ++at) symbols[inputs_[at].symbol] = counts[at];
  if (evaluate(expression_, symbols, *perf_, all)) all.clear();
  return all;
}

double Calculation::value(std::span<const double> counts) const {
  const auto all = values(counts);
  return all.empty() ? NAN : all.back();
}

std::optional<std::tuple<double, Op, double>> Calculation::comparison(std::span<const double> counts) const {
  const Node& root = expression_.nodes.back();
  const auto all = values(counts);
  if (!isComparison(root.op) || all.empty()) return std::nullopt;
  return std::tuple(all[root.left()], root.op, all[root.right()]);
}

}  // namespace pmetric

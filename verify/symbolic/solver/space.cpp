#include "verify/symbolic/solver/space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "arch/pmu_name.hpp"
#include "grammar/evaluate.hpp"
#include "grammar/print.hpp"

namespace pmetric {
namespace {

using Kind = Variable::Kind;

constexpr size_t mostCases = 64;

/// Equal for two counters exactly when perf opens the same thing for both.
std::string identityOf(const Counter& counter, const std::optional<Encoding>& encoding,
                       std::string_view spelling) {
  std::string modifiers = counter.modifiers;
  std::ranges::sort(modifiers);
  if (counter.origin == Counter::Origin::Unknown) return lower(spelling) + " " + modifiers;
  std::vector<std::string> parts{encoding ? encoding->text() : lower(counter.eventName)};
  for (const Term& term : counter.terms) {
    if (!encoding && term.name != "name") parts.push_back(term.name + "=" + term.value.value_or("1"));
  }
  std::sort(parts.begin() + 1, parts.end());
  const std::string_view compat = counter.event != nullptr ? counter.event->text(Key::Compat) : "";
  return fmt::format("{} {} {} {} {}", withoutUncorePrefix(counter.pmu), counter.instance, compat,
                     fmt::join(parts, ","), modifiers);
}

/// On 0 and 1, bitwise logic is the same as the logic of later releases.
bool isLogicOnNumbers(const Graph& graph, NodeId id) {
  return isLogic(graph[id].op) && !std::ranges::all_of(graph[id].children(), [&](NodeId operand) {
           const Node& node = graph[operand];
           return isComparison(node.op) || isLogic(node.op) || node.is(0) || node.is(1) ||
                  (node.op == Op::Literal && listed(switchLiterals, graph.symbols[node.symbol].name));
         });
}

bool isSmallInteger(const Node& node) {
  return node.op == Op::Number && std::abs(node.number) < 0x1p26 && node.number == std::floor(node.number);
}

}  // namespace

NodeId Space::record(NodeId id) {
  dimensions_.resize(graph_.nodes.size());
  return id;
}

NodeId Space::addVariable(Kind kind, const std::string& name) {
  const NodeId leaf = record(graph_.addSymbol({Op::Name, name}));
  variables_.push_back({.kind = kind, .leaf = leaf, .names = {name}});
  return leaf;
}

NodeId Space::leafFor(const Cpu& cpu, SymbolId symbol) {
  const Symbol& source = cpu.graph.symbols[symbol];
  const Counter& counter = cpu.counters[symbol];
  Variable variable{.kind = Kind::Switch, .counter = counter};
  std::string identity = source.label();
  if (source.op == Op::Name || source.op == Op::SourceCount) {
    variable.encoding = encodingOf(counter, cpu);
    variable.kind = source.op == Op::SourceCount ? Kind::Literal
                    : counter.isLatency()        ? Kind::Average
                                                 : Kind::Count;
    identity = fmt::format("{} {}", spelling(source.op), identityOf(counter, variable.encoding, source.name));
  } else if (source.op == Op::HasEvent && counter.fault) {
    // Between two states of a tree, the answer changes with the event's being there.
    identity += " missing";
  } else if (source.op == Op::Literal && !listed(switchLiterals, source.name)) {
    variable.kind = Kind::Literal;
  }
  const auto [found, added] = variableIds_.try_emplace(identity, static_cast<VariableId>(variables_.size()));
  if (added) {
    variable.leaf = record(graph_.addSymbol(source));
    variables_.push_back(std::move(variable));
  }
  Variable& known = variables_[found->second];
  if (std::ranges::find(known.names, source.label()) == known.names.end())
    known.names.push_back(source.label());
  return known.leaf;
}

NodeId Space::import(const Cpu& cpu, NodeId node) {
  std::vector<NodeId>& copies = imported_[&cpu];
  copies.resize(cpu.graph.nodes.size(), noNode);
  const std::vector<NodeId> needed = cpu.graph.reachable(node, largestFormula);
  if (needed.size() > largestFormula) return noNode;
  if (cpu.perf->logicIsBitwise &&
      std::ranges::any_of(needed, [&](NodeId id) { return isLogicOnNumbers(cpu.graph, id); }))
    return noNode;
  for (const NodeId id : needed) {
    const Node& source = cpu.graph[id];
    if (copies[id] != noNode) {
      // A variable is printed as the formula at hand spells it.
      if (source.op == Op::Name)
        graph_.symbols[graph_[copies[id]].symbol].name = cpu.graph.symbols[source.symbol].name;
      continue;
    }
    const auto [a, b, c] = source.operands;
    const size_t before = graph_.nodes.size();
    copies[id] = source.op == Op::Number ? number(source.number)
                 : isSymbol(source.op)   ? leafFor(cpu, source.symbol)
                                         : add(source.op, copies[a], copies[b], copies[c]);
    if (copies[id] >= before || arity(source.op) == 0) dimensions_[copies[id]] = cpu.dimensions[id];
  }
  return copies[node];
}

std::vector<VariableId> Space::variablesOf(NodeId id) const {
  std::vector<VariableId> found;
  for (const NodeId part : graph_.reachable(id)) {
    if (isSymbol(graph_[part].op)) found.push_back(graph_[part].symbol);
  }
  return found;
}

NodeId Space::add(Op op, NodeId a, NodeId b, NodeId c) {
  if (op == Op::If && graph_[b].op == Op::Number) return graph_[b].is(0) ? c : a;
  const auto isFinite = [&](NodeId id) {
    return graph_[id].op == Op::Number && std::isfinite(graph_[id].number);
  };
  const bool exact = isLogic(op) || op == Op::Add || op == Op::Subtract || op == Op::Multiply;
  if (isComparison(op) ? isFinite(a) && isFinite(b)
                       : exact && isSmallInteger(graph_[a]) && isSmallInteger(graph_[b])) {
    return number(apply(op, graph_[a].number, graph_[b].number, 0, newestPerf()) + 0.0);
  }
  return record(graph_.add(op, a, b, c));
}

NodeId Space::rewrite(NodeId root, const std::function<NodeId(NodeId, const Node&)>& change) {
  const std::vector<NodeId> parts = graph_.reachable(root);
  std::vector<NodeId> copies(parts.size());
  for (size_t at = 0; at < parts.size(); ++at) {
    Node node = graph_[parts[at]];
    const auto original = node.operands;
    for (size_t operand = 0; operand < arity(node.op); ++operand) {
      node.operands[operand] =
          copies[std::ranges::lower_bound(parts, node.operands[operand]) - parts.begin()];
    }
    const size_t before = graph_.nodes.size();
    copies[at] = change(parts[at], node);
    if (copies[at] == noNode)
      copies[at] = node.operands == original
                       ? parts[at]
                       : add(node.op, node.operands[0], node.operands[1], node.operands[2]);
    if (copies[at] >= before) dimensions_[copies[at]] = dimensions_[parts[at]];
  }
  return copies.back();
}

std::vector<Case> Space::cases(NodeId root) {
  std::vector<Case> done;
  std::vector<Case> pending{{{}, root}};
  while (!pending.empty()) {
    Case next = std::move(pending.back());
    pending.pop_back();
    const std::vector<VariableId> used = variablesOf(next.node);
    const auto open =
        std::ranges::find(used, Kind::Switch, [&](VariableId id) { return variables_[id].kind; });
    if (open == used.end() || done.size() + pending.size() + 2 > mostCases) {
      done.push_back(std::move(next));
      continue;
    }
    for (const bool value : {true, false}) {
      const NodeId leaf = variables_[*open].leaf;
      pending.push_back({next.setting, rewrite(next.node, [&](NodeId id, const Node&) {
                           return id == leaf ? number(value ? 1 : 0) : noNode;
                         })});
      pending.back().setting.emplace_back(*open, value);
    }
  }
  return done;
}

NodeId Space::holds(const Setting& setting) {
  NodeId all = number(1);
  for (const auto& [variable, value] : setting)
    all = both(all, compare(variables_[variable].leaf, Op::Equal, value ? 1 : 0));
  return all;
}

std::string Space::print(NodeId id, size_t limit) const {
  return pmetric::print(graph_, id, {.limit = limit});
}

std::string Space::describe(const Setting& setting) const {
  std::vector<std::string> parts;
  for (const auto& [variable, value] : setting)
    parts.push_back(fmt::format("{} = {:d}", variables_[variable].names[0], value));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace pmetric

#include "grammar/print.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <variant>

#include "grammar/build_step.hpp"
#include "grammar/evaluate.hpp"
#include "grammar/graph.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

/// Rewrites the few forms that the build rejects or changes into others of the same value.
class Portable {
 public:
  Portable(const Expression& source, NodeId root, const PrintOptions& options) {
    tsl::robin_map<NodeId, NodeId> copies;
    std::vector<NodeId> pending{root};
    while (!pending.empty()) {
      const NodeId id = pending.back();
      const Node& node = source[id];
      const std::string_view name = options.nameOf ? options.nameOf(id) : "";
      const size_t waiting = pending.size();
      for (const NodeId child : node.children()) {
        if (name.empty() && !copies.contains(child)) pending.push_back(child);
      }
      if (pending.size() > waiting) continue;
      pending.pop_back();
      const auto operand = [&](size_t at) { return at < arity(node.op) ? copies[node.operands[at]] : 0; };
      const NodeId copy = !name.empty()           ? graph.addSymbol({Op::Name, std::string(name)})
                          : isSymbol(node.op)     ? graph.addSymbol(source.symbols[node.symbol])
                          : node.op == Op::Number ? graph.number(node.number)
                                                  : add(node.op, operand(0), operand(1), operand(2));
      copies[id] = copy;
    }
    top = copies[root];
  }

  Graph graph;
  NodeId top = 0;

 private:
  bool isNumber(NodeId id) const { return graph[id].op == Op::Number && !std::isnan(graph[id].number); }

  NodeId add(Op op, NodeId a, NodeId b, NodeId c) {
    if (op == Op::Group) return a;
    if (op == Op::Negate)
      return isNumber(a) ? graph.number(0 - graph[a].number) : graph.add(Op::Subtract, graph.number(0), a);
    if (op == Op::If) return isNumber(b) ? (graph[b].is(0) ? c : a) : a == c ? a : graph.add(op, a, b, c);
    if (isNumber(a) && isNumber(b)) {
      const double value = apply(op, graph[a].number, graph[b].number, 0, newestPerf());
      if (!std::isinf(value)) return graph.number(value + 0.0);
    }
    if (op == Op::Xor && isNumber(a)) std::swap(a, b);
    // Python only hands '%' to the build if its left side is not a bare number.
    if (op == Op::Modulo && isNumber(a)) a = graph.add(Op::If, a, graph.number(1), a);
    if ((op == Op::Or || op == Op::Multiply) && (graph[a].is(0) || graph[b].is(0))) {
      const NodeId other = graph[a].is(0) ? b : a;
      if (op == Op::Or) return graph.add(Op::And, other, graph.number(1));
      const bool kept =
          graph[other].op == Op::Name && buildKeepsZeroTimes(graph.symbols[graph[other].symbol].name);
      return kept ? graph.add(op, graph.number(0), other) : graph.add(Op::Subtract, other, other);
    }
    return graph.add(op, a, b);
  }
};

std::string leafText(const Graph& graph, const Node& node) {
  if (node.op == Op::Number) return printNumber(node.number);
  return Symbol{node.op, escapeName(graph.symbols[node.symbol].name)}.label();
}

}  // namespace

bool needsBrackets(Op parent, Op child, size_t position) {
  if (parent == Op::Group) return false;
  if (child == Op::If) return parent != Op::If || position != 2;
  if (!isInfix(parent) || !isInfix(child)) return parent == Op::Negate && isInfix(child);
  // Python ranks comparisons below the logical operators and perf above, so neither order is relied on.
  return isComparison(child) || precedence(child) < precedence(parent) + (position == 1 ? 1 : 0);
}

std::string print(const Expression& expression, NodeId root, const PrintOptions& options) {
  const Portable portable(expression, root, options);
  const Graph& graph = portable.graph;
  std::string text;
  std::vector<std::variant<NodeId, std::string_view>> pending{portable.top};
  while (!pending.empty() && text.size() <= options.limit) {
    const auto next = pending.back();
    pending.pop_back();
    if (const auto* piece = std::get_if<std::string_view>(&next)) {
      text += *piece;
      continue;
    }
    const Node& node = graph[std::get<NodeId>(next)];
    if (arity(node.op) == 0) text += leafText(graph, node);
    if (isCall(node.op)) {
      text += fmt::format("{}(", spelling(node.op));
      pending.emplace_back(")");
    }
    for (size_t at = arity(node.op); at-- > 0;) {
      const bool bracketed = needsBrackets(node.op, graph[node.operands[at]].op, at);
      if (bracketed) pending.emplace_back(")");
      pending.emplace_back(node.operands[at]);
      if (bracketed) pending.emplace_back("(");
      if (at == 0) continue;
      const std::string_view separator = isCall(node.op) ? "," : at == 2 ? "else" : spelling(node.op);
      pending.insert(pending.end(), {" ", separator, isCall(node.op) ? "" : " "});
    }
  }
  return clip(text, options.limit);
}

std::string printNumber(double value) {
  if (std::isnan(value)) return "NaN";
  // The 6.12 build rejects a sign in an exponent, so small numbers are written out.
  std::array<char, 400> digits{};
  const auto result = std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed);
  std::string fixed(digits.data(), result.ptr);
  const size_t significant = fixed.find_last_not_of('0') + 1;
  if (contains(fixed, ".") || fixed.size() - significant < 6) return fixed;
  return fmt::format("{}e{}", fixed.substr(0, significant), fixed.size() - significant);
}

std::string escapeName(std::string_view name) {
  std::string escaped;
  for (const char c : name) {
    if (c == '-' || c == ',' || c == '=') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace pmetric

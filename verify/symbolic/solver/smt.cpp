#include "verify/symbolic/solver/smt.hpp"

#include <fmt/format.h>

#include <cmath>

#include "verify/symbolic/solver/exact.hpp"

namespace pmetric {
namespace {

/// The names of a node's value, and of the condition under which it has one.
struct Encoded {
  std::string value;
  std::string defined = "true";
  /// Of a comparison or a logical operator: the Boolean behind its 1 or 0.
  std::string truth;

  std::string holds() const { return truth.empty() ? fmt::format("(not (= {} 0.0))", value) : truth; }
};

std::string both(const std::string& a, const std::string& b) {
  return a == "true" || a == b ? b : b == "true" ? a : fmt::format("(and {} {})", a, b);
}

std::string constant(double number) {
  const Rational value = exactly(std::abs(number));
  std::string text = value.get_num().get_str() + ".0";
  if (value.get_den() != 1) text = fmt::format("(/ {} {}.0)", text, value.get_den().get_str());
  return number < 0 ? fmt::format("(- {})", text) : text;
}

Encoded logic(Op op, const Encoded& a, const Encoded& b) {
  const std::string defined = both(a.defined, b.defined);
  if (op == Op::Xor) return {"", defined, fmt::format("(xor {} {})", a.holds(), b.holds())};
  // One operand can settle the answer while the other is undefined.
  const auto settles = [&](const Encoded& x) {
    return both(x.defined, op == Op::Or ? x.holds() : fmt::format("(not {})", x.holds()));
  };
  const std::string settled = fmt::format("(or {} {})", settles(a), settles(b));
  return {"", defined == "true" ? defined : fmt::format("(or {} {})", settled, defined),
          op == Op::Or ? settled : fmt::format("(not {})", settled)};
}

Encoded encode(Op op, const Encoded& a, const Encoded& b, const Encoded& c) {
  if (op == Op::Negate) return {fmt::format("(- {})", a.value), a.defined};
  if (isLogic(op)) return logic(op, a, b);
  const std::string defined = both(a.defined, b.defined);
  if (isComparison(op))
    return {"", defined, fmt::format("({} {} {})", op == Op::Equal ? "=" : spelling(op), a.value, b.value)};
  const auto choose = [](const std::string& condition, const std::string& x, const std::string& y) {
    return x == y ? x : fmt::format("(ite {} {} {})", condition, x, y);
  };
  const std::string quotient = fmt::format("(/ {} {})", a.value, b.value);
  switch (op) {
    case Op::Divide: return {quotient, both(defined, b.holds())};
    case Op::Ratio:
      return {choose(b.holds(), quotient, "0.0"), both(b.defined, choose(b.holds(), a.defined, "true"))};
    case Op::Min:
    case Op::Max:
      return {choose(both(a.defined, fmt::format("({} {} {})", op == Op::Min ? '<' : '>', a.value, b.value)),
                     a.value, b.value),
              b.defined};
    case Op::If: {
      const std::string taken =
          b.defined == "true" ? b.holds() : fmt::format("(or (not {}) {})", b.defined, b.holds());
      return {choose(taken, a.value, c.value), choose(taken, a.defined, c.defined)};
    }
    default: return {fmt::format("({} {} {})", spelling(op), a.value, b.value), defined};
  }
}

}  // namespace

std::optional<std::string> encodeSmt(const Query& query, bool wholeNumbers) {
  std::string text;
  const auto out = std::back_inserter(text);
  for (size_t at = 0; at < query.kinds.size(); ++at) {
    fmt::format_to(out, "(declare-const x{} {})\n", at, wholeNumbers ? "Int" : "Real");
    if (query.kinds[at] == Variable::Kind::Switch)
      fmt::format_to(out, "(assert (or (= x{0} 0) (= x{0} 1)))\n", at);
    if (query.kinds[at] != Variable::Kind::Switch) fmt::format_to(out, "(assert (>= x{} 0))\n", at);
  }
  std::vector<Encoded> terms(query.nodes.size());
  for (NodeId id = 0; id < terms.size(); ++id) {
    const Node& node = query[id];
    if (node.op == Op::Modulo) return std::nullopt;
    if (node.op == Op::Number)
      terms[id] = std::isfinite(node.number) ? Encoded{constant(node.number)} : Encoded{"0.0", "false"};
    if (isSymbol(node.op))
      terms[id] = {wholeNumbers ? fmt::format("(to_real x{})", node.symbol)
                                : fmt::format("x{}", node.symbol)};
    if (arity(node.op) == 0) continue;
    Encoded term = encode(node.op, terms[node.operands[0]], terms[node.operands[1]], terms[node.operands[2]]);
    const auto name = [&](std::string& body, char letter, std::string_view sort) {
      if (!body.starts_with('(')) return;
      fmt::format_to(out, "(define-fun {}{} () {} {})\n", letter, id, sort, body);
      body = fmt::format("{}{}", letter, id);
    };
    name(term.truth, 't', "Bool");
    if (!term.truth.empty()) term.value = fmt::format("(ite {} 1.0 0.0)", term.truth);
    name(term.value, 'v', "Real");
    name(term.defined, 'd', "Bool");
    terms[id] = std::move(term);
  }
  return text + fmt::format("(assert {})\n", both(terms.back().defined, terms.back().holds()));
}

}  // namespace pmetric

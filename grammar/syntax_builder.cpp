#include "grammar/syntax_builder.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "grammar/evaluate.hpp"
#include "grammar/print.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

using Kind = FormulaProblem::Kind;

Op opSpelt(std::string_view token, Op first) {
  auto op = static_cast<uint8_t>(first);
  while (spelling(static_cast<Op>(op)) != token) ++op;
  return static_cast<Op>(op);
}

std::optional<double> python(std::string_view op, double a, double b) {
  if (op == "**") return std::pow(a, b);
  if (op == "//") return std::floor(a / b);
  if (a != std::floor(a) || b != std::floor(b) || b < 0) return std::nullopt;
  return std::floor(a * std::exp2(op == "<<" ? b : -b));
}

}  // namespace

void SyntaxBuilder::number(Span token) {
  const std::string_view digits = text(token);
  if (digits == "NaN" && !perf_.hasNanAndProbes) return name(token);
  double value = 0;
  const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (result.ec != std::errc() || std::fpclassify(value) == FP_SUBNORMAL) {
    fail({Kind::Syntax, token, fmt::format("the number {} is out of range", clip(digits)),
          "numbers are IEEE doubles"});
  }
  push({.number = value}, token, token);
}

void SyntaxBuilder::name(Span token) {
  pushSymbol(Op::Name, token, token);
}

void SyntaxBuilder::literal(Span token) {
  if (syntax_.text[token.end] == '-') {
    needsBuild({Kind::Syntax,
                {token.end, token.end + 1},
                fmt::format("perf's lexer takes this '-' for part of the literal {}", clip(text(token))),
                "put spaces round the '-'",
                " - "});
  }
  pushSymbol(Op::Literal, token, token);
}

void SyntaxBuilder::probe(Span function, Span argument, Span close) {
  const Op op = opSpelt(text(function), Op::SourceCount);
  if (op != Op::SourceCount && !perf_.hasNanAndProbes) {
    fail({Kind::Syntax, function, fmt::format("perf {} has no function {}", perf_.name, text(function)),
          "choose a later release with --perf"});
  }
  pushSymbol(op, {function.begin, close.end}, argument);
}

void SyntaxBuilder::sign(Span token) {
  const Span whole{token.begin, operandSpan(0).end};
  if (text(token) == "-") return push({.op = Op::Negate}, whole, token);
  foldToNumber(whole, constant(0), token);
}

void SyntaxBuilder::binary(Span token) {
  if (text(token) == "//") return pythonArithmetic(token);
  const Op op = opSpelt(text(token), Op::Add);
  if (isComparison(op) && text(token).size() == 2 && dialect_ != Dialect::Claim) {
    fail({Kind::DroppedCharacter, token,
          fmt::format("perf has no '{}': its lexer silently drops '='", text(token)),
          op == Op::Equal ? "compare with '<' or '>'"
                          : fmt::format("write '{}', or '(a {} b) ^ 1' where equality matters",
                                        text(token)[0], op == Op::LessEqual ? '>' : '<')});
  }
  push({.op = op}, {operandSpan(1).begin, operandSpan(0).end}, token);
}

void SyntaxBuilder::pythonArithmetic(Span token) {
  const Span whole{operandSpan(1).begin, operandSpan(0).end};
  const auto left = constant(1);
  const auto right = constant(0);
  stack_.pop_back();
  foldToNumber(whole, left && right ? python(text(token), *left, *right) : std::nullopt, token);
}

void SyntaxBuilder::group(Span open, Span close) {
  push({.op = Op::Group}, {open.begin, close.end}, open);
}

void SyntaxBuilder::call(Span function, Span close) {
  for (const NodeId argument : std::span(stack_).last(2)) {
    if (syntax_[argument].op != Op::If) continue;
    needsBuild({Kind::Syntax, syntax_.spans[argument].whole,
                fmt::format("perf's parser needs brackets round a conditional inside {}", text(function)),
                "put brackets round it", fmt::format("({})", syntax_.textOf(argument))});
  }
  push({.op = opSpelt(text(function), Op::Min)}, {function.begin, close.end}, function);
}

void SyntaxBuilder::conditional(Span token) {
  push({.op = Op::If}, {operandSpan(2).begin, operandSpan(0).end}, token);
}

void SyntaxBuilder::push(Node node, Span whole, Span token) {
  for (size_t at = arity(node.op); at-- > 0; stack_.pop_back()) node.operands[at] = stack_.back();
  stack_.push_back(static_cast<NodeId>(syntax_.nodes.size()));
  syntax_.nodes.push_back(node);
  syntax_.spans.push_back({whole, token});
}

void SyntaxBuilder::pushSymbol(Op op, Span whole, Span token) {
  Symbol symbol{op, {}};
  for (uint32_t at = token.begin; at < token.end; ++at) {
    const char c = syntax_.text[at];
    if (c == '=' && syntax_.text[at - 1] != '\\') {
      needsBuild({Kind::DroppedCharacter,
                  {at, at + 1},
                  "perf's lexer drops '=' unless it has a backslash",
                  "write '\\=' (with two backslashes in JSON)",
                  "\\="});
    }
    if (c != '\\') symbol.name += c;
  }
  const auto [found, added] =
      symbolIds_.try_emplace(symbol.label(), static_cast<SymbolId>(syntax_.symbols.size()));
  if (added) {
    syntax_.symbols.push_back(std::move(symbol));
    syntax_.symbolSpans.push_back(token);
  }
  push({.op = op, .symbol = found->second}, whole, token);
}

/// Replaces the operand on top, and every node within `whole`, by the number that Python makes of it.
void SyntaxBuilder::foldToNumber(Span whole, std::optional<double> value, Span token) {
  if (value && std::isfinite(*value)) {
    needsBuild({Kind::Syntax, whole, fmt::format("perf's parser has no such use of '{}'", text(token)),
                fmt::format("write {}", printNumber(*value)), fmt::format("({})", printNumber(*value))});
  } else {
    fail({Kind::Syntax, token, fmt::format("unexpected '{}'", text(token)),
          "the operators are + - * / % < > & ^ | and unary minus"});
  }
  stack_.pop_back();
  while (!syntax_.spans.empty() && syntax_.spans.back().whole.begin >= whole.begin) {
    syntax_.spans.pop_back();
    syntax_.nodes.pop_back();
  }
  push({.number = value.value_or(0)}, whole, token);
}

std::optional<double> SyntaxBuilder::constant(size_t fromTop) const {
  const NodeId top = stack_[stack_.size() - 1 - fromTop];
  const NodeId first = stack_.size() > fromTop + 1 ? stack_[stack_.size() - 2 - fromTop] + 1 : 0;
  std::vector<double> values;
  for (NodeId id = first; id <= top; ++id) {
    const Node& node = syntax_[id];
    if (isSymbol(node.op) || node.op > Op::Divide) return std::nullopt;
    const auto operand = [&](size_t at) {
      return at < arity(node.op) ? values[node.operands[at] - first] : 0;
    };
    values.push_back(node.op == Op::Number ? node.number : apply(node.op, operand(0), operand(1), 0, perf_));
  }
  return values.back();
}

void SyntaxBuilder::fail(FormulaProblem problem) {
  if (!syntax_.error) syntax_.error = std::move(problem);
}

void SyntaxBuilder::needsBuild(FormulaProblem problem) {
  if (dialect_ == Dialect::RunTime) return fail(std::move(problem));
  problem.kind = Kind::BuildRepairs;
  problem.message += "; only perf's build mends this";
  syntax_.repairs.push_back(std::move(problem));
}

}  // namespace pmetric

#pragma once

#include <tsl/robin_map.h>

#include "grammar/syntax.hpp"

namespace pmetric {

/// The actions of MetricExpr.g4. Each call turns the operands on top of a stack into one node, and
/// notes anything that the dialect or the release of perf does not allow.
class SyntaxBuilder {
 public:
  SyntaxBuilder(Syntax& syntax, Dialect dialect, const PerfVersion& perf)
      : syntax_(syntax), dialect_(dialect), perf_(perf) {}

  void number(Span token);
  void name(Span token);
  void literal(Span token);
  void probe(Span function, Span argument, Span close);
  void sign(Span token);
  void binary(Span token);
  void pythonArithmetic(Span token);
  void group(Span open, Span close);
  void call(Span function, Span close);
  void conditional(Span token);

 private:
  std::string_view text(Span span) const { return span.of(syntax_.text); }
  Span operandSpan(size_t fromTop) const { return syntax_.spans[stack_[stack_.size() - 1 - fromTop]].whole; }
  void push(Node node, Span whole, Span token);
  void pushSymbol(Op op, Span whole, Span token);
  void foldToNumber(Span whole, std::optional<double> value, Span token);
  std::optional<double> constant(size_t fromTop) const;
  void fail(FormulaProblem problem);
  void needsBuild(FormulaProblem problem);

  Syntax& syntax_;
  Dialect dialect_;
  const PerfVersion& perf_;
  std::vector<NodeId> stack_;
  tsl::robin_map<std::string, SymbolId> symbolIds_;
};

}  // namespace pmetric

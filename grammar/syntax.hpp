#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grammar/expression.hpp"
#include "grammar/perf_version.hpp"
#include "grammar/source.hpp"

namespace pmetric {

constexpr size_t maxFormulaBytes = size_t{256} * 1024;
constexpr size_t maxFormulaNesting = 200;

/// The same text can mean different things, depending on where it stands.
enum class Dialect : uint8_t {
  /// A MetricExpr: perf's build reads it first, in the releases that have that step.
  MetricExpr,
  /// A threshold or the argument of `eval`: only perf's run-time parser reads it.
  RunTime,
  /// One of our claims, which may also use `==`, `<=` and `>=`.
  Claim,
};

struct FormulaProblem {
  enum class Kind : uint8_t { Syntax, DroppedCharacter, BuildRejects, BuildChanges, BuildRepairs };

  Kind kind = Kind::Syntax;
  Span span;
  std::string message;
  std::string advice;
  /// Text for the span that certainly says what the author meant.
  std::optional<std::string> fix;
};

/// The name of the rule that reports a kind of problem.
std::string_view ruleFor(FormulaProblem::Kind kind);

/// A formula as it was typed. The last node is the root.
struct Syntax : Expression {
  struct Spans {
    Span whole;
    /// The operator, or the name of a leaf.
    Span token;
  };

  std::string text;
  /// One for each node.
  std::vector<Spans> spans;
  /// Where each symbol first stands.
  std::vector<Span> symbolSpans;
  /// The first reason why perf would refuse or misread the text. The tree is empty if there is one.
  std::optional<FormulaProblem> error;
  /// What only works because perf's build mends it.
  std::vector<FormulaProblem> repairs;

  std::string_view textOf(NodeId id) const { return spans[id].whole.of(text); }
  /// Looks through any brackets.
  NodeId inner(NodeId id) const {
    while (nodes[id].op == Op::Group) id = nodes[id].left();
    return id;
  }
};

/// Safe to call from any thread.
Syntax parse(std::string_view text, Dialect dialect, const PerfVersion& perf);

}  // namespace pmetric

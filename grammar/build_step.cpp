#include "grammar/build_step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grammar/evaluate.hpp"
#include "grammar/print.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

using Kind = FormulaProblem::Kind;

/// Python allows 1000 frames, and the build takes two for each level of the tree.
constexpr int deepestTree = 495;

/// What the build makes of one node.
struct View {
  /// Python's own number, worked out before the build's operators see it.
  bool number = false;
  bool whole = false;
  /// The value, if the node is a number or is simplified to one.
  std::optional<double> constant;
  /// Over the run of unbracketed operators that ends here, counting only those that Python sees.
  int comparisons = 0;
  int logicOperators = 0;
  int loosest = precedence(Op::Name);
  /// Whether the run has a comparison or a logical operator that Python does not see.
  bool hidesLooseOperator = false;
  /// Whether it has a comparison that Python turns round, as it does `3 < a`.
  bool turnedRound = false;
  int depth = 0;
};

class BuildStep {
 public:
  BuildStep(const Syntax& syntax, const PerfVersion& perf)
      : syntax_(syntax), perf_(perf), swallowed_(syntax.text.size() + 1) {}

  std::optional<FormulaProblem> judge() {
    scanText();
    users_.assign(syntax_.nodes.size(), noNode);
    for (NodeId id = 0; id < users_.size(); ++id) {
      for (const NodeId child : syntax_[id].children()) users_[child] = id;
    }
    for (NodeId id = 0; id < syntax_.nodes.size() && !problem_; ++id) views_.push_back(view(id));
    if (!problem_ && !zeroed_.empty()) findLostName();
    return problem_;
  }

 private:
  void report(Kind kind, Span span, std::string_view message, std::string advice,
              std::optional<std::string> fix = {}) {
    if (problem_) return;
    problem_ = {kind, span, fmt::format("perf {}'s build {}", perf_.name, message), std::move(advice),
                std::move(fix)};
  }

  /// The build takes everything from a letter to the next space or one of -+/*(), for one name.
  void scanText() {
    const std::string_view text = syntax_.text;
    const size_t first = text.find_first_not_of(" \t\r\n");
    const size_t last = text.find_last_not_of(" \t\r\n");
    bool inName = false;
    int brackets = 0;
    for (uint32_t at = 0; at <= last; ++at) {
      const char c = text[at];
      if (at == 0 || text[at - 1] != '\\') inName = isLetter(c) || (inName && !contains(" -+/*(),", {&c, 1}));
      swallowed_[at] = inName;
      brackets += c == '(' ? 1 : c == ')' ? -1 : 0;
      if ((c == '\n' || c == '\r') && at > first && (brackets == 0 || inName)) {
        report(Kind::BuildRejects, {at, at + 1}, "rejects this line break", "keep the formula on one line",
               " ");
      }
    }
  }

  View view(NodeId id) {
    const Node& node = syntax_[id];
    if (node.op == Op::Number) return numberView(id);
    if (isSymbol(node.op)) return symbolView(id);
    View result = views_[node.left()];
    if (node.op == Op::Group)
      return {
          .number = result.number, .whole = result.whole, .constant = result.constant, .depth = result.depth};
    if (node.op == Op::Negate) {
      if (!result.number) {
        report(Kind::BuildRejects, syntax_.spans[id].token,
               "rejects a minus sign before anything but a number", "write '(0 - x)'");
      }
      result.constant = -result.constant.value_or(0);
      return result;
    }
    result = node.op == Op::If ? conditionalView(node) : isCall(node.op) ? callView(id) : operatorView(id);
    for (const NodeId child : node.children()) result.depth = std::max(result.depth, views_[child].depth + 1);
    if (result.depth > deepestTree) {
      report(Kind::BuildRejects, syntax_.spans[id].token,
             "runs out of stack on this many operations in a row", "put brackets round parts of the formula");
    }
    return result;
  }

  View numberView(NodeId id) {
    const Span span = syntax_.spans[id].whole;
    const std::string_view text = syntax_.textOf(id);
    const double value = syntax_[id].number;
    if (text == "NaN") return {};
    const bool whole = text.find_first_of(".e") == std::string_view::npos;
    const bool signedExponent = contains(text, "e-") && !perf_.buildReadsSignedExponent;
    if (signedExponent || contains(text, ".e") || (whole && text[0] == '0' && value != 0)) {
      report(Kind::BuildRejects, span, fmt::format("rejects the number {}", clip(text)),
             "write " + printNumber(value), printNumber(value));
    }
    return {.number = true, .whole = whole, .constant = value};
  }

  View symbolView(NodeId id) {
    const Span span = syntax_.spans[id].token;
    const std::string_view name = span.of(syntax_.text);
    const bool hex = name.size() >= 2 && name[0] == '0' && toLower(name[1]) == 'x' &&
                     std::ranges::all_of(name.substr(2), isHexDigit);
    if (isLetter(name[syntax_[id].op == Op::Literal ? 1 : 0]) || hex || swallowed_[span.begin]) return {};
    if (name.find_first_not_of("0123456789_") == std::string_view::npos && isDigit(name[0])) {
      report(Kind::BuildChanges, span, fmt::format("turns the name {} into a number", clip(name)),
             "leave out the '_'");
    }
    report(Kind::BuildRejects, span, fmt::format("rejects '{}': a name must start with a letter", clip(name)),
           isDigit(name[0]) ? "write a number as 1000 or 1e3, with a small 'e' and no '+'" : "rename it");
    return {};
  }

  View conditionalView(const Node& node) const {
    const auto& condition = views_[node.condition()].constant;
    const auto& whenTrue = views_[node.whenTrue()].constant;
    const auto& whenFalse = views_[node.whenFalse()].constant;
    if (condition) return {.constant = *condition != 0 ? whenTrue : whenFalse};
    return {.constant = whenTrue == whenFalse ? whenTrue : std::nullopt};
  }

  View callView(NodeId id) {
    const Node& node = syntax_[id];
    if (!views_[node.left()].constant || !views_[node.right()].constant) return {};
    if (node.op != Op::Ratio || views_[node.right()].constant != 0) {
      report(Kind::BuildRejects, syntax_.spans[id].whole,
             fmt::format("rejects {} of two constants", spelling(node.op)), "write the result");
    }
    return {.constant = 0};
  }

  View operatorView(NodeId id) {
    const Node& node = syntax_[id];
    const Span token = syntax_.spans[id].token;
    const View& left = views_[node.left()];
    const View& right = views_[node.right()];
    const bool seen = !swallowed_[token.begin];
    View result = !seen                         ? swallowedView(id)
                  : left.number && right.number ? foldedView(id)
                                                : simplifiedView(id);
    result.comparisons = left.comparisons + right.comparisons + (seen && isComparison(node.op) ? 1 : 0);
    result.logicOperators = left.logicOperators + right.logicOperators + (seen && isLogic(node.op) ? 1 : 0);
    result.loosest = std::min({left.loosest, right.loosest, precedence(seen ? node.op : Op::Name)});
    if (result.comparisons > 1 || (result.comparisons == 1 && result.logicOperators > 0)) {
      // Python groups the operands otherwise, so what was found under perf's grouping does not apply.
      problem_.reset();
      report(Kind::BuildChanges, token,
             result.logicOperators > 0
                 ? "binds '&', '^' and '|' tighter than '<' and '>', which changes this formula"
                 : "keeps only the last comparison of a chain",
             "put brackets round each comparison: '(a > 1) & (b > 1)'");
    }
    result.turnedRound =
        left.turnedRound || right.turnedRound ||
        (seen && isComparison(node.op) && left.number && !right.number && !endsInName(node.left()));
    result.hidesLooseOperator =
        left.hidesLooseOperator || right.hidesLooseOperator || (!seen && node.op != Op::Modulo);
    if (result.hidesLooseOperator && result.turnedRound) {
      report(Kind::BuildChanges, token,
             "swaps the sides of a comparison that starts with a number, across an operator that it takes "
             "for part of a name",
             "put spaces round every operator");
    }
    checkBrackets(node, node.left(), false);
    checkBrackets(node, node.right(), true);
    return result;
  }

  /// An operator that the build takes for part of the name before it.
  View swallowedView(NodeId id) {
    const Span token = syntax_.spans[id].token;
    const std::string_view rest = std::string_view(syntax_.text).substr(token.end);
    const size_t end = std::min(rest.find_first_of(" -+/*(),"), rest.size());
    const bool splitsNumber = end > 1 && isDigit(rest[0]) && rest.substr(end - 1).starts_with("e-");
    // The exponent of 1e3 starts a name too, which the build only turns back if nothing follows it.
    const NodeId before = lastLeaf(syntax_[id].left());
    const bool followsNumber = syntax_[before].op == Op::Number && !endsInName(before);
    if (followsNumber || rest.starts_with(' ') || rest.substr(end).starts_with('(') || splitsNumber) {
      report(splitsNumber ? Kind::BuildChanges : Kind::BuildRejects, token,
             fmt::format("takes this '{}' for part of the name before it", token.of(syntax_.text)),
             "put spaces round the operator", fmt::format(" {} ", token.of(syntax_.text)));
    }
    return {};
  }

  /// The build prints only the brackets that the operators it sees call for.
  void checkBrackets(const Node& parent, NodeId operand, bool onRight) {
    const NodeId inner = syntax_.inner(operand);
    if (inner == operand || !isInfix(syntax_[inner].op)) return;
    const int needed = precedence(parent.op) + (onRight ? 1 : 0);
    if (precedence(syntax_[inner].op) >= needed || views_[inner].loosest < needed) return;
    const Span token = syntax_.spans[inner].token;
    report(Kind::BuildChanges, token,
           fmt::format("takes '{}' for part of a name and drops the brackets of {}", token.of(syntax_.text),
                       clip(syntax_.textOf(operand))),
           "put spaces round the operator", fmt::format(" {} ", token.of(syntax_.text)));
  }

  /// Python works out an operator between two numbers by its own rules.
  View foldedView(NodeId id) {
    const Node& node = syntax_[id];
    const Span span = syntax_.spans[id].whole;
    const double a = views_[node.left()].constant.value_or(0);
    const double b = views_[node.right()].constant.value_or(0);
    const bool whole = views_[node.left()].whole && views_[node.right()].whole;
    if (((node.op == Op::Divide || node.op == Op::Modulo) && b == 0) || (isLogic(node.op) && !whole)) {
      report(Kind::BuildRejects, span, fmt::format("cannot work out {}", clip(syntax_.textOf(id))),
             "write the value that was meant");
      return {};
    }
    const double meant = apply(node.op, a, b, 0, perf_);
    const double built = isLogic(node.op)        ? bitwise(node.op, a, b)
                         : node.op == Op::Modulo ? a - b * std::floor(a / b)
                                                 : meant;
    if (built != meant || !std::isfinite(built)) {
      report(Kind::BuildChanges, span,
             fmt::format("works out {} as {}, by Python's rules", clip(syntax_.textOf(id)), built),
             "write the value that was meant");
    }
    return {.number = true,
            .whole = isComparison(node.op) || (whole && node.op != Op::Divide),
            .constant = built};
  }

  View simplifiedView(NodeId id) {
    const Node& node = syntax_[id];
    const Span token = syntax_.spans[id].token;
    const View& left = views_[node.left()];
    const View& right = views_[node.right()];
    const bool zeroOnLeft = left.number && left.constant == 0 && !endsInName(node.left());
    const bool zeroOnRight = right.constant == 0;
    if (left.number && (node.op == Op::Modulo || node.op == Op::Xor) && !endsInName(node.left())) {
      report(Kind::BuildRejects, token,
             fmt::format("rejects a number on the left of '{}'", spelling(node.op)),
             node.op == Op::Xor ? "swap the operands" : "give the number a metric of its own");
    }
    if (right.constant && (left.constant || (node.op == Op::Multiply && !right.number && !zeroOnRight))) {
      report(Kind::BuildRejects, syntax_.spans[id].whole,
             "crashes on an operand that it has simplified to a constant", "write the constant");
    }
    if (node.op == Op::Or && (zeroOnLeft || zeroOnRight) && !usedAsTruth(id)) {
      const Node& other = syntax_[syntax_.inner(zeroOnLeft ? node.right() : node.left())];
      const bool vanishes =
          other.op == Op::Or && (views_[other.left()].constant == 0 || views_[other.right()].constant == 0);
      if (vanishes || !(isComparison(other.op) || isLogic(other.op) || other.op == Op::HasEvent ||
                        other.op == Op::CpuId)) {
        report(Kind::BuildChanges, token, "turns 'x | 0' into x, which need not be 0 or 1", "write 'x > 0'");
      }
    }
    if (node.op == Op::Multiply && (zeroOnRight || (zeroOnLeft && !keptAfterZero(node.right())))) {
      zeroed_.push_back(id);
      const Span whole = syntax_.spans[id].whole;
      if (swallowed_[whole.end] || (whole.begin > 0 && swallowed_[whole.begin - 1])) {
        report(Kind::BuildChanges, token,
               "takes the operator beside this product for part of a name, and reduces both to 0",
               "put spaces round every operator");
      }
      return {.constant = 0};
    }
    const bool neutralOnLeft = left.number && left.constant == (node.op == Op::Multiply ? 1 : 0);
    return {.constant = neutralOnLeft && (node.op == Op::Multiply || node.op == Op::Add) ? right.constant
                                                                                         : std::nullopt};
  }

  /// Whether a number is really the tail of a name, as the 1 of `a>1` is. An exponent's 'e' starts no name.
  bool endsInName(NodeId id) const { return swallowed_[syntax_.spans[id].whole.begin]; }

  NodeId lastLeaf(NodeId id) const {
    while (arity(syntax_[id].op) > 0) --id;
    return id;
  }

  /// Whether only the truth of a node matters to its user.
  bool usedAsTruth(NodeId id) const {
    while (users_[id] != noNode && syntax_[users_[id]].op == Op::Group) id = users_[id];
    if (users_[id] == noNode) return false;
    const Node& user = syntax_[users_[id]];
    return isLogic(user.op) || (user.op == Op::If && user.condition() == id);
  }

  bool keptAfterZero(NodeId id) const {
    const Node& node = syntax_[syntax_.inner(id)];
    return node.op == Op::Name && buildKeepsZeroTimes(syntax_.symbols[node.symbol].name);
  }

  /// A product with 0 is harmless unless it takes the only use of a name with it.
  void findLostName() {
    std::vector<bool> dead(syntax_.nodes.size());
    std::vector<bool> kept(syntax_.symbols.size());
    for (const NodeId id : zeroed_) dead[id] = true;
    for (NodeId id = syntax_.root() + 1; id-- > 0;) {
      for (const NodeId child : syntax_[id].children()) dead[child] = dead[child] || dead[id];
      if (!dead[id] && isSymbol(syntax_[id].op)) kept[syntax_[id].symbol] = true;
    }
    for (SymbolId symbol = 0; symbol < kept.size(); ++symbol) {
      if (kept[symbol] || syntax_.symbols[symbol].op != Op::Name) continue;
      report(Kind::BuildChanges, syntax_.symbolSpans[symbol],
             fmt::format("reduces the product with 0 to 0, so '{}' is never opened",
                         clip(syntax_.symbols[symbol].name)),
             "remove the term; only '0 * NAME' with 'slots' in the name is kept");
    }
  }

  const Syntax& syntax_;
  const PerfVersion& perf_;
  std::vector<bool> swallowed_;
  std::vector<NodeId> users_;
  std::vector<View> views_;
  std::vector<NodeId> zeroed_;
  std::optional<FormulaProblem> problem_;
};

}  // namespace

std::optional<FormulaProblem> judgeBuildStep(const Syntax& syntax, const PerfVersion& perf) {
  return BuildStep(syntax, perf).judge();
}

bool buildKeepsZeroTimes(std::string_view name) {
  return contains(lower(name), "slots");
}

}  // namespace pmetric

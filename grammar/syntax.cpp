#include "grammar/syntax.hpp"

#include <MetricExprParser.h>
#include <fmt/format.h>

#include <mutex>

#include "grammar/build_step.hpp"
#include "grammar/syntax_builder.hpp"
#include "grammar/text.hpp"
#include "grammar/word_lexer.hpp"

namespace pmetric {
namespace {

using Kind = FormulaProblem::Kind;
using Tokens = std::vector<antlr4::Token*>;

/// One ASCII byte for each byte of the text, so that the lexer's offsets are byte offsets.
std::string lexerInput(std::string_view text, bool plusInExponent) {
  std::string input(text);
  for (size_t at = 0; at < input.size(); ++at) {
    if (static_cast<unsigned char>(input[at]) > 0x7e) input[at] = '$';
    if (!plusInExponent || input[at] != '+' || at < 2 || input[at - 1] != 'e' || !isDigit(input[at + 1]))
      continue;
    // Where the build reads 1e+3 as a number, 1e03 is the same number in the same bytes.
    const size_t before = input.find_last_not_of("0123456789.", at - 2);
    if (isDigit(input[at - 2]) &&
        (before == std::string::npos || !(isLetter(input[before]) || input[before] == '_'))) {
      input[at] = '0';
    }
  }
  return input;
}

FormulaProblem droppedCharacter(std::string_view text, Span span) {
  while (span.end < text.size() && continuesCharacter(text[span.end])) ++span.end;
  const std::string_view character = span.of(text);
  std::string advice = "remove it, or write what was meant with + - * / % < > & ^ |";
  if (character == "\\")
    advice = "one backslash (two in JSON) goes before '-', ',' or '=' in a name, and nowhere else";
  if (character == "=") advice = "write '\\=' inside an event; perf has no test for equality";
  if (character == "!") advice = "perf has no negation; write 'x ^ 1'";
  if (contains("[]{}", character)) advice = "use round brackets";
  if (character.size() > 1) advice = "this is not an ASCII character; retype it";
  return {Kind::DroppedCharacter, span, fmt::format("perf's lexer silently drops '{}'", character), advice};
}

/// Finds dropped characters, and nesting that would overflow the stack of the generated parser.
std::optional<FormulaProblem> screen(std::string_view text, const Tokens& tokens) {
  std::vector<size_t> outerDepths;
  size_t depth = 0;
  size_t signs = 0;
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    const Span span = MetricExprParser::at(tokens[at]);
    const std::string_view token = span.of(text);
    if (tokens[at]->getType() == MetricExprLexer::DROPPED) return droppedCharacter(text, span);
    signs = token == "-" || token == "+" ? signs + 1 : token == "(" ? signs : 0;
    if (token == "(") {
      outerDepths.push_back(depth);
      depth += std::max<size_t>(std::exchange(signs, 0), 1);
    } else if (token == ")" && !outerDepths.empty()) {
      depth = outerDepths.back();
      outerDepths.pop_back();
    } else if (token == "else" || token == "**") {
      ++depth;
    }
    if (depth + signs > maxFormulaNesting) {
      return FormulaProblem{Kind::Syntax, span,
                            fmt::format("the formula nests deeper than the limit of {}", maxFormulaNesting),
                            "move parts of it into metrics of their own"};
    }
  }
  return std::nullopt;
}

/// Words the error for the token at which the parser gave up.
FormulaProblem syntaxError(std::string_view text, const Tokens& tokens, size_t at) {
  const auto textAt = [&](size_t index) { return MetricExprParser::at(tokens[index]).of(text); };
  if (tokens.size() == 1) return {Kind::Syntax, {}, "the formula is empty", "write a formula"};
  std::vector<size_t> unclosed;
  for (size_t index = 0; index < at; ++index) {
    if (textAt(index) == "(") unclosed.push_back(index);
    if (textAt(index) == ")" && !unclosed.empty()) unclosed.pop_back();
  }
  if (at + 1 == tokens.size()) {
    if (!unclosed.empty()) {
      return {Kind::Syntax, MetricExprParser::at(tokens[unclosed.back()]), "this '(' is never closed",
              "add the missing ')'"};
    }
    return {Kind::Syntax, MetricExprParser::at(tokens[at - 1]),
            fmt::format("the formula ends early, after '{}'", clip(textAt(at - 1))),
            "an operator needs two operands, and 'if' needs an 'else'"};
  }
  const Span span = MetricExprParser::at(tokens[at]);
  const std::string_view token = textAt(at);
  const std::string_view previous = at > 0 ? textAt(at - 1) : "";
  if (token == ")" && unclosed.empty())
    return {Kind::Syntax, span, "this ')' closes nothing", "remove it, or add the missing '('"};
  if ((token == "&" || token == "|") && token == previous) {
    return {Kind::Syntax,
            {MetricExprParser::at(tokens[at - 1]).begin, span.end},
            fmt::format("perf has no '{0}{0}'", token),
            fmt::format("write '{}'", token)};
  }
  FormulaProblem problem{Kind::Syntax, span, fmt::format("unexpected '{}'", clip(token)),
                         "look for a missing operator or operand"};
  if (token == "," || token == ")")
    problem.advice = "min, max and d_ratio take two arguments, and an operator two operands";
  if (token == "," && std::ranges::count(previous, '@') == 1) {
    problem.advice = "write '\\,' inside an event";
    problem.fix = "\\,";
  }
  if (token == "(" && at > 0 && tokens[at - 1]->getType() == MetricExprLexer::NAME) {
    problem.message = fmt::format("'{}' is not a function", clip(previous));
    problem.advice = "perf has min, max, d_ratio, source_count, has_event and strcmp_cpuid_str";
  }
  return problem;
}

/// Setting these objects up costs more than a parse, so they are reused.
class Parser {
 public:
  Parser() {
    parser_.removeErrorListeners();
    parser_.setErrorHandler(std::make_shared<antlr4::BailErrorStrategy>());
    parser_.setBuildParseTree(false);
    parser_.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
        antlr4::atn::PredictionMode::SLL);
  }

  std::optional<FormulaProblem> run(std::string_view text, const std::string& input, SyntaxBuilder& builder) {
    antlr4::ListTokenSource source(lexer_.tokens(input));
    stream_.setTokenSource(&source);
    stream_.fill();
    const Tokens tokens = stream_.getTokens();
    if (auto problem = screen(text, tokens)) return problem;
    parser_.setTokenStream(&stream_);
    parser_.build = &builder;
    try {
      parser_.formula();
    } catch (const antlr4::ParseCancellationException&) {
      return syntaxError(text, tokens, parser_.getCurrentToken()->getTokenIndex());
    }
    return std::nullopt;
  }

 private:
  WordLexer lexer_;
  antlr4::BufferedTokenStream stream_{nullptr};
  MetricExprParser parser_{&stream_};
};

}  // namespace

std::string_view ruleFor(Kind kind) {
  static constexpr std::array<std::string_view, 5> rules{"syntax-error", "dropped-character", "build-rejects",
                                                         "build-changes", "build-repairs"};
  return rules[static_cast<size_t>(kind)];
}

Syntax parse(std::string_view text, Dialect dialect, const PerfVersion& perf) {
  Syntax syntax;
  syntax.text = text;
  if (text.size() > maxFormulaBytes) {
    syntax.error = {Kind::Syntax,
                    {0, 1},
                    fmt::format("the formula is longer than the limit of {} bytes", maxFormulaBytes),
                    "move parts of it into metrics of their own"};
    return syntax;
  }
  if (!perf.buildRewritesFormulas && dialect == Dialect::MetricExpr) dialect = Dialect::RunTime;
  const bool built = dialect == Dialect::MetricExpr;
  const std::string input =
      lexerInput(text, dialect == Dialect::Claim || (built && perf.buildReadsSignedExponent));
  SyntaxBuilder builder(syntax, dialect, perf);
  {
    // ANTLR's runtime shares its tables under a lock of its own, so a second parser gains nothing.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    static Parser parser;
    if (auto problem = parser.run(text, input, builder); problem && !syntax.error)
      syntax.error = std::move(problem);
  }
  if (!syntax.error && built) syntax.error = judgeBuildStep(syntax, perf);
  if (syntax.error) return {.text = std::move(syntax.text), .error = std::move(syntax.error)};
  return syntax;
}

}  // namespace pmetric

#include "convert/intel/translator.hpp"

#include <fmt/format.h>

#include <cmath>

#include "grammar/evaluate.hpp"
#include "grammar/print.hpp"

namespace pmetric::intel {
namespace {

/// A formula whose words were replaced by w0, w1 and so on, which our one parser reads.
struct Template {
  Syntax syntax;
  std::vector<std::string> words;
};

size_t wordEnd(std::string_view text, size_t at) {
  if (text[at] == '"') return std::min(text.find('"', at + 1), text.size() - 1) + 1;
  bool inSuffix = false;
  for (++at; at < text.size(); ++at) {
    inSuffix = inSuffix || text[at] == ':';
    if (!isLetter(text[at]) && !isDigit(text[at]) &&
        !contains(inSuffix ? "_.:=[]" : "_.#?[]", text.substr(at, 1)))
      break;
  }
  return at;
}

Template makeTemplate(std::string_view text) {
  Template made;
  std::string plain;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    const bool isWord = isLetter(text[at]) || contains("#_$\"", text.substr(at, 1));
    end = isWord || isDigit(text[at]) ? wordEnd(text, at) : at + 1;
    std::string word(text.substr(at, end - at));
    // Intel writes "> =" too, and "&&" and "||" in some thresholds.
    if (word == "=" && plain.ends_with("> ")) plain.pop_back();
    if (listed("& |", word) && plain.ends_with(word)) continue;
    const bool startsWithDigit =
        isDigit(word[0]) && word.find_first_not_of("0123456789.eE") != std::string::npos;
    if ((!isWord && !startsWithDigit) || listed("if else min max", word)) {
      plain += lower(word);
      continue;
    }
    std::erase(word, '"');
    // The retirement latency of the event before it.
    if (word == "$PEBS" && !made.words.empty()) word = made.words.back() + ":retire_latency";
    plain += fmt::format("w{}", made.words.size());
    made.words.push_back(std::move(word));
  }
  made.syntax = parse(plain, Dialect::Claim, newestPerf());
  return made;
}

/// Models share most of their cells.
const Template& templateOf(std::string_view text) {
  thread_local std::map<std::string, Template, std::less<>> known;
  const auto found = known.find(text);
  return (found != known.end() ? found : known.emplace(text, makeTemplate(text)).first)->second;
}

}  // namespace

Untranslatable Untranslatable::expected(const std::string& why) {
  Untranslatable error(why);
  error.severity = Severity::Note;
  return error;
}

Translator::Translator(const Model& model, std::string unit) : model_(model), unit_(std::move(unit)) {
  for (const Toml* row : model.rows("names")) {
    for (const Toml& name : row->members()) {
      if (name.key() != "models") builtIns_.emplace(name.key(), &name);
    }
  }
}

NodeId Translator::translate(std::string_view formula, const Lookup& lookup) {
  const Template& made = templateOf(formula);
  if (made.syntax.error) throw Untranslatable("the formula cannot be read: " + made.syntax.error->message);
  return build(made.syntax, [&](const Symbol& placeholder) {
    const auto index = parseInteger(placeholder.name.substr(1));
    if (!index || *index >= made.words.size())
      throw Untranslatable("the formula cannot be read: an operator is missing");
    const std::string& word = made.words[*index];
    const NodeId found = word == "#NA" ? number(0) : lookup(word);
    return found != noNode ? found : event(word);
  });
}

NodeId Translator::build(const Syntax& syntax, const std::function<NodeId(const Symbol&)>& leaf) {
  // A word is only looked up if its arm is taken, since a dead arm may name what the model lacks.
  std::vector<NodeId> built(syntax.nodes.size(), noNode);
  for (std::vector<NodeId> pending{syntax.root()}; !pending.empty();) {
    const NodeId id = pending.back();
    const Node& node = syntax[id];
    std::vector<NodeId> needed(node.children().begin(), node.children().end());
    const NodeId condition = node.op == Op::If ? built[node.condition()] : noNode;
    const bool isDecided = condition != noNode && graph_[condition].op == Op::Number;
    if (node.op == Op::If && condition == noNode) needed = {node.condition()};
    if (isDecided) needed = {graph_[condition].is(0) ? node.whenFalse() : node.whenTrue()};
    const size_t waiting = pending.size();
    std::ranges::copy_if(needed, std::back_inserter(pending),
                         [&](NodeId child) { return built[child] == noNode; });
    if (pending.size() > waiting) continue;
    pending.pop_back();
    needed.resize(3, needed.empty() ? id : needed[0]);
    built[id] = isDecided || node.op == Op::Group ? built[needed[0]]
                : node.op == Op::Number           ? number(node.number)
                : isSymbol(node.op)               ? leaf(syntax.symbols[node.symbol])
                                    : add(node.op, built[needed[0]], built[needed[1]], built[needed[2]]);
  }
  return built.back();
}

NodeId Translator::builtIn(const std::string& word) {
  const auto found = builtIns_.find(word);
  if (found == builtIns_.end()) return noNode;
  return build(parse(found->second->text(), Dialect::RunTime, newestPerf()), [&](const Symbol& own) {
    if (own.op != Op::Literal || model_.perf->knowsLiteral(own.name)) return symbol(own.op, own.name);
    return own.name == "#has_pmem" ? number(0) : symbol(Op::Literal, "#num_cpus");
  });
}

NodeId Translator::event(const std::string& word) {
  if (const NodeId known = builtIn(word); known != noNode) return known;
  if (word.ends_with("_PS")) return event(word.substr(0, word.size() - 3));
  if (word.starts_with('#') || word.starts_with('$'))
    throw Untranslatable(fmt::format("nothing defines '{}'", word));
  return symbol(Op::Name, perfEvent(model_, unit_, word));
}

NodeId Translator::symbol(Op op, const std::string& name) {
  const Symbol wanted{op, name};
  const auto [known, isNew] = symbols_.emplace(wanted.label(), noNode);
  if (isNew) known->second = graph_.addSymbol(wanted);
  return known->second;
}

NodeId Translator::add(Op op, NodeId a, NodeId b, NodeId c) {
  if (op == Op::Negate) return add(Op::Subtract, number(0), a);
  // perf has none of these three.
  if (op == Op::GreaterEqual || op == Op::LessEqual)
    return add(Op::Subtract, number(1), add(op == Op::LessEqual ? Op::Greater : Op::Less, a, b));
  if (op == Op::Equal) return add(Op::Multiply, add(Op::LessEqual, a, b), add(Op::GreaterEqual, a, b));
  const Node left = graph_[a];
  const Node right = graph_[b];
  if (op == Op::If && right.op == Op::Subtract && graph_[right.left()].is(1) &&
      isComparison(graph_[right.right()].op))
    return add(op, c, right.right(), a);
  if (op == Op::If) return a == c ? a : graph_.add(op, a, b, c);
  if (left.op == Op::Number && right.op == Op::Number) {
    const double value = apply(op, left.number, right.number, 0, newestPerf());
    if (std::isfinite(value)) return number(value);
  }
  if (op == Op::Multiply && (left.is(0) || right.is(0))) return number(0);
  if ((op == Op::Add && left.is(0)) || (op == Op::Multiply && left.is(1))) return b;
  const bool changesNothing = op == Op::Add || op == Op::Subtract
                                  ? right.is(0)
                                  : (op == Op::Multiply || op == Op::Divide) && right.is(1);
  return changesNothing || (op == Op::Divide && left.is(0)) ? a : graph_.add(op, a, b);
}

std::string Translator::text(NodeId id) const {
  std::string printed = print(graph_, id, {.limit = maxFormulaBytes});
  if (printed.ends_with("...")) throw Untranslatable("written out, the formula is longer than 256 KiB");
  return printed;
}

}  // namespace pmetric::intel

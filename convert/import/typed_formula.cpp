#include "convert/import/typed_formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "grammar/print.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

constexpr size_t mostDashes = 8;

constexpr auto plainSigns = std::to_array<std::pair<std::string_view, char>>({
    {"\u2212", '-'},
    {"\u2010", '-'},
    {"\u2011", '-'},
    {"\u2013", '-'},
    {"\u2014", '-'},
    {"\u00d7", '*'},
    {"\u00b7", '*'},
    {"\u2217", '*'},
    {"\u22c5", '*'},
    {"\u00f7", '/'},
    {"\u2215", '/'},
    {"\u00a0", ' '},
    {"\u2009", ' '},
    {"\u202f", ' '},
    {"\r\n", ' '},
    {"\n", ' '},
    {"\t", ' '},
    {";", ','},
});

std::string withPlainSigns(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const auto* sign =
        std::ranges::find_if(plainSigns, [&](const auto& one) { return text.starts_with(one.first); });
    plain += sign != plainSigns.end() ? sign->second : text[0];
    text.remove_prefix(sign != plainSigns.end() ? sign->first.size() : 1);
  }
  return plain;
}

bool isWordPart(char c) {
  return isLetter(c) || isDigit(c) || c == '_' || c == '.';
}

size_t wordEnd(std::string_view text, size_t at) {
  while (at < text.size() && (isWordPart(text[at]) || text[at] == '\\')) at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

/// The end of the longest known name that starts here and has dashes in it, or else of the first word.
size_t nameEnd(std::string_view text, size_t at, const std::function<bool(std::string_view)>& isName) {
  size_t best = wordEnd(text, at);
  for (size_t end = best, dashes = 0;
       end + 1 < text.size() && text[end] == '-' && isWordPart(text[end + 1]) && dashes < mostDashes;
       ++dashes) {
    end = wordEnd(text, end + 1);
    if (isName(text.substr(at, end - at))) best = end;
  }
  return best;
}

/// Where a sign means one thing in a spreadsheet and another in perf.
std::optional<Ambiguity> trapAt(std::string_view text, size_t at) {
  if (text[at] != '^' && text[at] != '%') return std::nullopt;
  const std::string_view rest = trim(text.substr(at + 1));
  const std::string_view word = rest.substr(0, wordEnd(rest, 0));
  if (text[at] == '%' && word.empty() && !rest.starts_with('(') && !rest.starts_with('#'))
    return Ambiguity{"'%' is no percentage in perf, but a remainder",
                     "write the value before ScaleUnit, as in 0.2"};
  const bool isExponent = !word.empty() && isDigit(word[0]) && !listed("0 1", word);
  if (text[at] == '^' && (isExponent || text.find_first_of("<>#") == std::string_view::npos) &&
      !contains(text, "has_event"))
    return Ambiguity{"'^' is no power in perf, but an exclusive or", "multiply instead"};
  return std::nullopt;
}

std::string escaped(std::string_view name) {
  std::string bare(name);
  std::erase(bare, '\\');
  return escapeName(bare);
}

}  // namespace

tl::expected<std::string, Ambiguity> perfFormula(std::string_view typed,
                                                 const std::function<bool(std::string_view)>& isName) {
  const std::string plain = withPlainSigns(typed.starts_with('=') ? typed.substr(1) : typed);
  const std::string_view text = trim(plain);
  std::string formula;
  // For each open bracket, how many commas it still takes.
  std::vector<int> commas{0};
  for (size_t at = 0; at < text.size();) {
    if (!isWordPart(text[at])) {
      if (text[at] == '(')
        commas.push_back(at > 0 && (formula.ends_with("min") || formula.ends_with("max") ||
                                    formula.ends_with("d_ratio") || formula.ends_with(' '))
                             ? 1
                             : 0);
      if (text[at] == ')' && commas.size() > 1) commas.pop_back();
      if (text[at] == ',' && commas.back()-- <= 0 && at > 0 && isDigit(text[at - 1]) &&
          at + 1 < text.size() && isDigit(text[at + 1]))
        return tl::unexpected(Ambiguity{"a comma between digits may be a decimal comma or group thousands",
                                        "write numbers as 1000.5"});
      if (const auto trap = trapAt(text, at)) return tl::unexpected(*trap);
      formula += text[at++];
      continue;
    }
    size_t end = nameEnd(text, at, isName);
    const std::string_view name = text.substr(at, end - at);
    for (size_t dash = name.find('-'); dash != std::string_view::npos; dash = name.find('-', dash + 1)) {
      if (name[dash - 1] != '\\' && isName(name.substr(0, dash)) && isName(name.substr(dash + 1)))
        return tl::unexpected(Ambiguity{fmt::format("'{}' may be one name or a subtraction", name),
                                        "write a minus between spaces, and a dash in a name as \\-"});
    }
    const size_t close =
        end < text.size() && text[end] == '@' ? text.find('@', end + 1) : std::string_view::npos;
    if (close != std::string_view::npos) end = close + 1;
    const bool isFunction = listed("min max d_ratio", lower(name)) && trim(text.substr(end)).starts_with('(');
    formula += isFunction ? lower(name) : escaped(text.substr(at, end - at));
    at = end;
  }
  return formula;
}

int hundredsIn(const Syntax& syntax, const std::function<int(std::string_view)>& ofName) {
  struct Part {
    bool hasName = false;
    int hundreds = 0;
  };
  // Of terms that stand side by side, a constant says nothing, and a 100 on only one is that term's weight.
  const auto shared = [](const Part& a, const Part& b) {
    return a.hasName != b.hasName ? (a.hasName ? a : b).hundreds : std::min(a.hundreds, b.hundreds);
  };
  std::vector<Part> parts(syntax.nodes.size());
  for (NodeId id = 0; id < parts.size(); ++id) {
    const Node& node = syntax[id];
    const Part& a = parts[node.left()];
    const Part& b = parts[node.op == Op::If    ? node.whenFalse()
                          : arity(node.op) > 1 ? node.right()
                                               : node.left()];
    const int hundreds = node.op == Op::Multiply                         ? a.hundreds + b.hundreds
                         : node.op == Op::Divide || node.op == Op::Ratio ? a.hundreds - b.hundreds
                                                                         : shared(a, b);
    parts[id] = node.op == Op::Name   ? Part{true, ofName(syntax.symbols[node.symbol].name)}
                : arity(node.op) == 0 ? Part{false, node.is(100) ? 1 : 0}
                                      : Part{a.hasName || b.hasName, std::clamp(hundreds, -9, 9)};
  }
  return parts[syntax.root()].hundreds;
}

}  // namespace pmetric

#include "lint/words.hpp"

#include <algorithm>

namespace pmetric {
namespace {

constexpr std::string_view wordData =
#include "words.inc"
    ;

constexpr size_t largestFormula = 200;

struct Vocabulary {
  struct Kind {
    std::string name;
    std::string events;
    std::string prose;
  };

  std::string neutral;
  std::vector<Kind> kinds;
  /// For each word, the contrasts that it has a meaning in, with that meaning.
  std::multimap<std::string, std::pair<size_t, size_t>, std::less<>> meanings;
};

const Vocabulary& vocabulary() {
  static const Vocabulary known = [] {
    const Toml data = Toml::parse("words.toml", std::string(wordData));
    Vocabulary read{data["neutral"].text()};
    for (const Toml& row : data["kind"].items())
      read.kinds.push_back({row.required("name"), row.required("events"), row.required("prose")});
    for (size_t contrast = 0; contrast < data["contrast"].items().size(); ++contrast) {
      const std::vector<std::string> meanings = data["contrast"].items()[contrast]["meanings"].texts();
      for (size_t meaning = 0; meaning < meanings.size(); ++meaning) {
        for (const std::string_view word : split(meanings[meaning], ' '))
          read.meanings.emplace(word, std::pair(contrast, meaning));
      }
    }
    return read;
  }();
  return known;
}

}  // namespace

static Counted classify(std::string_view eventWords) {
  const auto words = split(trim(eventWords), ' ');
  for (const Vocabulary::Kind& kind : vocabulary().kinds) {
    const auto names = [&](std::string_view word) { return listed(kind.events, word); };
    if (std::ranges::none_of(words, names)) continue;
    return {kind.name, std::ranges::all_of(words, [&](std::string_view word) {
              return (names(word) && !word.starts_with("stall")) || listed(vocabulary().neutral, word);
            })};
  }
  return {};
}

Counted countedBy(std::string_view eventWords) {
  // A few events, such as cycles, stand in most formulas.
  thread_local std::map<std::string, Counted, std::less<>> known;
  const auto found = known.find(eventWords);
  return (found != known.end() ? found : known.emplace(eventWords, classify(eventWords)).first)->second;
}

std::string_view kindInProse(std::string_view words) {
  std::string_view found;
  for (const Vocabulary::Kind& kind : vocabulary().kinds) {
    if (!hasAnyWord(words, kind.prose)) continue;
    if (!found.empty()) return {};
    found = kind.name;
  }
  return found;
}

Meanings::Meanings(std::string_view words) {
  for (const std::string_view word : split(trim(words), ' ')) {
    const auto [first, last] = vocabulary().meanings.equal_range(word);
    for (auto at = first; at != last; ++at)
      found_.push_back({at->second.first, at->second.second, at->first});
  }
}

std::optional<std::pair<std::string_view, std::string_view>> Meanings::contradict(
    const Meanings& other) const {
  for (const Found& ours : found_) {
    const auto theirs = std::ranges::find(other.found_, ours.contrast, &Found::contrast);
    const auto agrees = [&](const Found& own) {
      return own.contrast == ours.contrast && std::ranges::any_of(other.found_, [&](const Found& their) {
               return their.contrast == own.contrast && their.meaning == own.meaning;
             });
    };
    if (theirs != other.found_.end() && std::ranges::none_of(found_, agrees))
      return std::pair(ours.word, theirs->word);
  }
  return std::nullopt;
}

bool Meanings::has(std::string_view word) const {
  return std::ranges::all_of(Meanings(word).found_, [&](const Found& wanted) {
    return std::ranges::any_of(found_, [&](const Found& own) {
      return own.contrast == wanted.contrast && own.meaning == wanted.meaning;
    });
  });
}

std::optional<std::string> eventWordsOf(const Cpu& cpu, NodeId node) {
  const std::vector<NodeId> parts = cpu.graph.reachable(node, largestFormula);
  if (parts.size() > largestFormula) return std::nullopt;
  std::string names;
  for (const NodeId id : parts) {
    if (cpu.graph[id].op != Op::Name) continue;
    if (cpu.counterAt(id).eventName.empty()) return std::nullopt;
    names.append(cpu.counterAt(id).eventName).append(" ");
  }
  return wordsOf(names);
}

}  // namespace pmetric

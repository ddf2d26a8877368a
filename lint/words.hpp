#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "arch/quantity.hpp"

namespace pmetric {

// Guesses from words, by lint/data/words.toml. Each function takes what `wordsOf` returns.

/// What an event counts.
struct Counted {
  /// Such as "cycles" or "instructions"; empty if its name does not say.
  std::string_view kind;
  /// Whether it counts all of them, and not only some such as stalled cycles.
  bool all = false;
};
Counted countedBy(std::string_view eventWords);
/// The one kind that a phrase names, or nothing.
std::string_view kindInProse(std::string_view words);

/// For each set of meanings that exclude one another, those that some words have.
class Meanings {
 public:
  explicit Meanings(std::string_view words);

  bool empty() const { return found_.empty(); }

  /// A word of ours and one of theirs that exclude each other, where neither side has the other's meaning
  /// too.
  std::optional<std::pair<std::string_view, std::string_view>> contradict(const Meanings& other) const;
  /// Whether we have the meaning of a word that `contradict` gave.
  bool has(std::string_view word) const;

 private:
  struct Found {
    size_t contrast;
    size_t meaning;
    std::string_view word;
  };
  std::vector<Found> found_;
};

/// The words of the names of all events that a formula opens; nothing if one is given by its code alone.
std::optional<std::string> eventWordsOf(const Cpu& cpu, NodeId node);

}  // namespace pmetric

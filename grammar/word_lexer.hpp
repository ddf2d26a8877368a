#pragma once

#include <MetricExprLexer.h>
#include <tsl/robin_map.h>

#include <memory>
#include <string>
#include <vector>

namespace pmetric {

/// The generated lexer, run once for each distinct word. It takes a lock for every character, and most
/// words of a tree are repeats. No token but a bracket itself holds a space or a bracket.
class WordLexer {
 public:
  WordLexer() { lexer_.removeErrorListeners(); }

  /// The tokens of an ASCII text, ending with EOF.
  std::vector<std::unique_ptr<antlr4::Token>> tokens(std::string_view text);

 private:
  struct Piece {
    size_t type;
    size_t first;
    size_t last;
  };

  const std::vector<Piece>& piecesOf(const std::string& word);

  antlr4::ANTLRInputStream input_;
  MetricExprLexer lexer_{&input_};
  tsl::robin_map<std::string, std::vector<Piece>> words_;
};

}  // namespace pmetric

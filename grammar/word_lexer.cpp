#include "grammar/word_lexer.hpp"

#include <algorithm>

namespace pmetric {

const std::vector<WordLexer::Piece>& WordLexer::piecesOf(const std::string& word) {
  const auto [found, added] = words_.try_emplace(word);
  if (added) {
    input_.load(word);
    lexer_.setInputStream(&input_);
    for (const auto& token : lexer_.getAllTokens())
      found.value().push_back({token->getType(), token->getStartIndex(), token->getStopIndex()});
  }
  return found->second;
}

std::vector<std::unique_ptr<antlr4::Token>> WordLexer::tokens(std::string_view text) {
  const auto standsAlone = [](char c) { return c == ' ' || c == '(' || c == ')'; };
  std::vector<std::unique_ptr<antlr4::Token>> found;
  const auto add = [&](size_t type, size_t first, size_t last) {
    auto token = std::make_unique<antlr4::CommonToken>(type);
    token->setStartIndex(first);
    token->setStopIndex(last);
    found.push_back(std::move(token));
  };
  std::string word;
  for (size_t at = 0; at < text.size(); at += word.size()) {
    word.assign(text.begin() + at, standsAlone(text[at])
                                       ? text.begin() + at + 1
                                       : std::find_if(text.begin() + at, text.end(), standsAlone));
    if (word == " ") continue;
    for (const Piece& piece : piecesOf(word)) add(piece.type, at + piece.first, at + piece.last);
  }
  add(antlr4::Token::EOF, text.size(), text.size() - 1);
  return found;
}

}  // namespace pmetric

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pmetric {

constexpr bool isDigit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool isUpper(char c) {
  return c >= 'A' && c <= 'Z';
}
constexpr bool isLower(char c) {
  return c >= 'a' && c <= 'z';
}
constexpr bool isLetter(char c) {
  return isUpper(c) || isLower(c);
}
constexpr char toLower(char c) {
  return isUpper(c) ? static_cast<char>(c - 'A' + 'a') : c;
}
constexpr bool isHexDigit(char c) {
  return isDigit(c) || (toLower(c) >= 'a' && toLower(c) <= 'f');
}
/// Whether a byte continues a UTF-8 character that an earlier byte began.
constexpr bool continuesCharacter(char c) {
  return (static_cast<unsigned char>(c) & 0xc0U) == 0x80U;
}

std::string lower(std::string_view text);
bool equalIgnoringCase(std::string_view a, std::string_view b);
bool contains(std::string_view text, std::string_view part);
std::string_view trim(std::string_view text);
/// Keeps empty pieces; an empty text has none.
std::vector<std::string_view> split(std::string_view text, char separator);
/// Whether `word` is one of the space-separated words of `list`.
bool listed(std::string_view list, std::string_view word);
size_t countCharacters(std::string_view text);
/// Cuts a text to about `limit` bytes, ending it with "..." if anything is lost.
std::string clip(std::string_view text, size_t limit = 80);
/// One word of a POSIX shell, in which nothing is expanded.
std::string shellQuoted(std::string_view text);
/// "1 metric", "2 metrics".
std::string counted(size_t count, std::string_view noun);
/// A whole text as a decimal or 0x number.
std::optional<uint64_t> parseInteger(std::string_view text);

/// FNV-1a, which unlike the other hashes is the same on every machine and in every release.
uint64_t stableHash(std::string_view text);

struct CaselessHash {
  size_t operator()(std::string_view text) const;
};

struct CaselessEqual {
  bool operator()(std::string_view a, std::string_view b) const { return equalIgnoringCase(a, b); }
};

}  // namespace pmetric

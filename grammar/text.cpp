#include "grammar/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>

namespace pmetric {

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = toLower(c);
  return result;
}

bool equalIgnoringCase(std::string_view a, std::string_view b) {
  return a.size() == b.size() &&
         (a == b || std::ranges::equal(a, b, [](char x, char y) { return toLower(x) == toLower(y); }));
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view trim(std::string_view text) {
  const auto isBlank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t begin = 0; !text.empty() && begin <= text.size();) {
    const size_t end = std::min(text.find(separator, begin), text.size());
    pieces.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return pieces;
}

bool listed(std::string_view list, std::string_view word) {
  if (word.empty() || contains(word, " ")) return false;
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

size_t countCharacters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continuesCharacter);
}

std::string clip(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && continuesCharacter(text[limit])) --limit;
  return fmt::format("{}...", text.substr(0, limit));
}

std::string shellQuoted(std::string_view text) {
  return fmt::format("'{}'", fmt::join(split(text, '\''), R"('\'')"));
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<uint64_t> parseInteger(std::string_view text) {
  const bool hex = text.size() > 2 && text[0] == '0' && toLower(text[1]) == 'x';
  const char* end = text.data() + text.size();
  uint64_t value = 0;
  const auto result = std::from_chars(text.data() + (hex ? 2 : 0), end, value, hex ? 16 : 10);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

uint64_t stableHash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3U;
  return hash;
}

size_t CaselessHash::operator()(std::string_view text) const {
  uint64_t hash = text.size();
  const auto mix = [&](uint64_t word) {
    // Setting bit 5 of each byte folds the case of eight letters at once.
    hash = (hash ^ (word | 0x2020202020202020U)) * 0x9e3779b97f4a7c15U;
    hash ^= hash >> 29U;
  };
  uint64_t word = 0;
  for (size_t at = 0; text.size() >= 8 && at < text.size(); at += 8) {
    std::memcpy(&word, text.data() + std::min(at, text.size() - 8), 8);
    mix(word);
  }
  for (size_t at = 0; text.size() < 8 && at < text.size(); ++at)
    word = word << 8U | static_cast<unsigned char>(text[at]);
  mix(word);
  return hash;
}

}  // namespace pmetric

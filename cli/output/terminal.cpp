#include "cli/output/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/text.hpp"

namespace pmetric {
namespace {

/// Whether one character's bytes are well formed, and neither a control nor a change of direction.
bool isHarmless(std::string_view character) {
  const auto lead = static_cast<unsigned char>(character[0]);
  const size_t length = lead < 0x80   ? 1
                        : lead < 0xc2 ? 0
                        : lead < 0xe0 ? 2
                        : lead < 0xf0 ? 3
                        : lead < 0xf5 ? 4
                                      : 0;
  if (character.size() != length) return false;
  uint32_t code = length == 1 ? lead : lead & (0xffU >> (length + 1));
  for (const char c : character.substr(1)) code = code << 6U | (static_cast<unsigned char>(c) & 0x3fU);
  const auto within = [&](uint32_t first, uint32_t last) { return code >= first && code <= last; };
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && !within(0x10000, 0x10ffff));
  return !overlong && code >= 0x20 && !within(0x7f, 0x9f) && !within(0x2028, 0x202e) &&
         !within(0x2066, 0x2069) && !within(0xd800, 0xdfff) && code != 0xfeff && !within(0xfffe, 0xffff);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const std::string_view character(text.begin(),
                                     std::find_if_not(text.begin() + 1, text.end(), continuesCharacter));
    safe += character == "\t" ? " " : isHarmless(character) ? character : "\xef\xbf\xbd";
    text.remove_prefix(character.size());
  }
  return safe;
}

std::string wrapped(std::string_view paragraph) {
  constexpr size_t width = 100;
  std::string text(paragraph);
  for (size_t start = 0; text.size() - start > width;) {
    const size_t space = text.rfind(' ', start + width);
    if (space == std::string::npos || space < start) break;
    text[space] = '\n';
    start = space + 1;
  }
  return text;
}

std::string Palette::paint(std::string_view code, std::string_view text) const {
  return colour_ ? fmt::format("\033[{}m{}\033[0m", code, text) : std::string(text);
}

}  // namespace pmetric

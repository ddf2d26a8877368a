#include "convert/sheet/sheet.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>

#include "grammar/finding.hpp"
#include "grammar/text.hpp"

namespace pmetric {

std::string Origin::cellName() const {
  std::string letters;
  for (uint32_t rest = column; rest > 0; rest = (rest - 1) / 26)
    letters.insert(0, 1, static_cast<char>('A' + (rest - 1) % 26));
  return fmt::format("{}{}", letters, row);
}

std::string Origin::describe() const {
  const Position position = where.position();
  return fmt::format("{}:{}:{}{}", where.file->path(), position.line, position.column,
                     row == 0 ? "" : ": cell " + cellName());
}

const Cell& Row::at(uint32_t column) const {
  static const Cell empty;
  const auto found =
      std::ranges::lower_bound(cells, column, {}, [](const Cell& cell) { return cell.origin.column; });
  return found != cells.end() && found->origin.column == column ? *found : empty;
}

const Cell& Row::shownAt(uint32_t column) const {
  const auto found = merged.find(column);
  return found != merged.end() ? found->second : at(column);
}

void Row::add(std::string_view text, const Origin& origin) {
  constexpr std::string_view noBreakSpace = "\u00a0";
  for (text = trim(text); text.starts_with(noBreakSpace);) text = trim(text.substr(2));
  while (text.ends_with(noBreakSpace)) text = trim(text.substr(0, text.size() - 2));
  if (!text.empty()) cells.push_back({std::string(text), origin});
}

std::string toUtf8(const std::string& shownAs, std::string bytes, const std::string& encoding) {
  const std::unique_ptr<void, int (*)(iconv_t)> converter(
      [&] {
        iconv_t opened = iconv_open("UTF-8", encoding.c_str());
        if (reinterpret_cast<intptr_t>(opened) == -1)
          throw Refusal(fmt::format("unknown encoding '{}'; 'iconv -l' lists them", encoding));
        return opened;
      }(),
      iconv_close);
  std::string text(3 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t inLeft = bytes.size();
  size_t outLeft = text.size();
  iconv(converter.get(), &in, &inLeft, &out, &outLeft);
  text.resize(text.size() - outLeft);
  if (inLeft == 0 && text.find('\0') == std::string::npos) return text;
  throw Refusal(fmt::format(
      "{}:{}: this is not {} text; name its encoding, as in --encoding windows-1252 or --encoding utf-16",
      shownAs, inLeft == 0 ? 1 : std::ranges::count(text, '\n') + 1, encoding));
}

}  // namespace pmetric

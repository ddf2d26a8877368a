#include "arch/json_file.hpp"

#include <algorithm>
#include <array>

#include "arch/json_reader.hpp"
#include "grammar/text.hpp"

namespace pmetric {

std::string_view nameOf(JsonType type) {
  static constexpr std::array<std::string_view, 6> names{"a string", "a number", "a boolean",
                                                         "null",     "an array", "an object"};
  return names[static_cast<size_t>(type)];
}

Location Field::where(Span decoded) const {
  const std::string_view raw = valueSpan.of(file->text());
  const auto rawOffset = [&](uint32_t wanted) {
    if (raw.size() == text.size()) return valueSpan.begin + wanted;
    uint32_t at = 0;
    for (uint32_t done = 0; done < wanted && at < raw.size();) {
      if (raw[at] != '\\' || raw[at + 1] != 'u') {
        at += raw[at] == '\\' ? 2 : 1;
        ++done;
        continue;
      }
      // A \u escape gives a whole character, and one of four bytes takes two escapes.
      const uint32_t first = done++;
      while (done < text.size() && continuesCharacter(text[done])) ++done;
      at += done - first == 4 ? 12 : 6;
    }
    return valueSpan.begin + at;
  };
  return {file, {rawOffset(decoded.begin), rawOffset(decoded.end)}};
}

Location Field::where(std::string_view part) const {
  const auto begin = static_cast<uint32_t>(part.data() - text.data());
  return where(Span{begin, begin + static_cast<uint32_t>(part.size())});
}

std::string_view Entry::text(Key key) const {
  const Field* field = find(key);
  return field != nullptr && field->type == JsonType::String ? field->text : std::string_view();
}

std::string_view Entry::name() const {
  for (const Key key : {Key::MetricName, Key::EventName, Key::ArchStdEvent}) {
    if (const std::string_view found = text(key); !found.empty()) return found;
  }
  return {};
}

JsonFile::JsonFile(Path absolute, std::string shownAs, tl::expected<std::string, std::string> text)
    : path(std::move(absolute)), source(std::move(shownAs), text ? std::move(*text) : "") {
  if (text) {
    readEntries(*this);
  } else {
    error = {{}, "cannot read the file: " + text.error(), "make it readable, or remove it"};
  }
}

bool JsonFile::mayHide(std::string_view name) const {
  if (!error && strays.empty()) return false;
  const std::string_view text = source.text();
  const bool cutShort = error && trim(text.substr(error->span.end)).empty();
  return cutShort || !contains(text, "Name\"") ||
         !std::ranges::search(text, name, {}, toLower, toLower).empty();
}

}  // namespace pmetric

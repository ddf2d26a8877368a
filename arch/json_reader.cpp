#include "arch/json_reader.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "grammar/text.hpp"

namespace pmetric {
namespace {

using Json = nlohmann::json;

/// An entry is searched for each key that is asked of it.
constexpr size_t mostKeys = 1000;

/// Whether a byte stands for itself inside a JSON string.
bool isPlain(char c) {
  return c >= ' ' && static_cast<unsigned char>(c) < 0x7f && c != '"' && c != '\\';
}

/// Hands a text to nlohmann's parser and remembers where each token lies, which the parser does not tell.
/// The parser copies every byte that it sees, so it is spared indentation and the inside of strings that
/// need no decoding. Those are nine tenths of a pmu-events file.
class Feed {
 public:
  explicit Feed(std::string_view text) : text_(text) {}

  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    explicit Iterator(Feed* feed) : feed_(feed) {}
    char operator*() const { return feed_->text_[feed_->next_]; }
    Iterator& operator++() {
      feed_->advance();
      return *this;
    }
    bool operator==(const Iterator& /*end*/) const { return feed_->atEnd(); }

   private:
    Feed* feed_;
  };

  bool atEnd() const { return next_ >= text_.size(); }
  /// The offset of the last byte handed over.
  uint32_t last() const { return last_; }
  /// The inside of the last string, and whether the parser was spared it.
  Span string() const { return {stringBegin_, last_}; }
  bool spared() const { return spared_; }

 private:
  uint32_t endOfPlainRun(uint32_t at) const {
    constexpr uint64_t ones = 0x0101010101010101U;
    for (; at + 8 <= text_.size(); at += 8) {
      uint64_t word = 0;
      std::memcpy(&word, text_.data() + at, 8);
      // A byte's top bit ends up set if it is not ASCII, is below a space, or is a quote or a backslash.
      const uint64_t special =
          word | (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
      if ((special & ones * 0x80U) == 0) continue;
      if constexpr (std::endian::native == std::endian::little)
        return at + std::countr_zero(special & ones * 0x80U) / 8;
      break;
    }
    while (at < text_.size() && isPlain(text_[at])) ++at;
    return at;
  }

  void advance() {
    last_ = next_++;
    const char c = text_[last_];
    if (inString_) {
      inString_ = c != '"' || escaped_;
      escaped_ = c == '\\' && !escaped_;
    } else if (c == '"') {
      enterString();
    } else if (c == ',' || c == ':' || c == '\n' || c == '{') {
      // The text is a std::string, so its terminator ends this loop.
      const char* blank = text_.data() + next_;
      while (*blank == ' ' || *blank == '\n' || *blank == '\t') ++blank;
      next_ = blank - text_.data();
    }
  }

  [[gnu::noinline]] void enterString() {
    inString_ = true;
    stringBegin_ = next_;
    const uint32_t end = endOfPlainRun(next_);
    spared_ = end < text_.size() && text_[end] == '"';
    if (spared_) next_ = end;
  }

  std::string_view text_;
  uint32_t next_ = 0;
  uint32_t last_ = 0;
  uint32_t stringBegin_ = 0;
  bool inString_ = false;
  bool escaped_ = false;
  bool spared_ = false;
};

/// Collects entries from the parser's events. The public names are those that nlohmann calls.
class Collector {
 public:
  Collector(JsonFile& file, const Feed& feed)
      : file_(file), text_(file.source.text()), feed_(feed), entryDepth_(file.describesGroups() ? 1 : 2) {}

  bool null() { return scalar(JsonType::Null); }
  bool boolean(bool /*value*/) { return scalar(JsonType::Boolean); }
  bool number_integer(int64_t /*value*/) { return scalar(JsonType::Number); }
  bool number_unsigned(uint64_t /*value*/) { return scalar(JsonType::Number); }
  bool number_float(double /*value*/, const std::string& /*text*/) { return scalar(JsonType::Number); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(size_t /*size*/) { return open(JsonType::Object); }
  bool start_array(size_t /*size*/) { return open(JsonType::Array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool string(std::string& decoded) { return value(JsonType::String, feed_.string(), textOf(decoded)); }

  bool key(std::string& decoded) {
    if (inEntry_ && depth_ == entryDepth_) {
      file_.fields.push_back(
          {.file = &file_.source, .keySpan = feed_.string(), .key = keyNamed(textOf(decoded))});
      file_.entries.back().keyBits |= Entry::bitOf(file_.fields.back().key);
      if (file_.fields.size() - firstFields_.back() > mostKeys && !file_.describesGroups())
        refuseAt(file_.entries.back().where, fmt::format("the entry has more than {} keys", mostKeys));
    }
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const Json::exception& exception) {
    // Keep what the parser says of the fault. Its position and its excerpt lack the spared bytes.
    std::string_view what = exception.what();
    what.remove_prefix(contains(what, " - ") ? what.find(" - ") + 3 : what.find("] ") + 2);
    what = what.substr(0, what.find("; last read"));
    const bool atString = what.starts_with("unexpected string");
    const uint32_t at = atString ? feed_.string().begin - 1 : feed_.last();
    const std::string_view before = trim(text_.substr(0, at));
    std::string_view advice = "correct the JSON here; perf's build stops on this file";
    if ((atString || what.starts_with("unexpected '{'")) &&
        (before.ends_with('"') || before.ends_with('}')) && !contains(what, "':'")) {
      advice = "add the missing ',' before this";
    }
    if (before.ends_with(',') && (what.starts_with("unexpected ']'") || what.starts_with("unexpected '}'"))) {
      advice = "remove the ',' before this";
    }
    if (what.starts_with("invalid literal") && (text_[at] == '/' || text_[at] == '#'))
      advice = "remove the comment, as JSON has none";
    if (contains(what, "after backslash")) advice = "a backslash is written twice in JSON";
    if (contains(what, "UTF-8") || text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff"))
      advice = "save the file as UTF-8";
    fail(at, "invalid JSON: " + std::string(what), advice);
    return false;
  }

  void fail(uint32_t at, std::string message, std::string_view advice) {
    file_.error = {{at, std::min<uint32_t>(at + 1, text_.size())}, std::move(message), std::string(advice)};
    file_.entries.clear();
    file_.strays.clear();
  }

  /// Points the entries at their fields, which no longer move.
  void finish() {
    firstFields_.push_back(file_.fields.size());
    for (size_t at = 0; at < file_.entries.size(); ++at) {
      file_.entries[at].fields =
          std::span(file_.fields).subspan(firstFields_[at], firstFields_[at + 1] - firstFields_[at]);
    }
  }

 private:
  std::string_view textOf(const std::string& decoded) {
    return feed_.spared() ? feed_.string().of(text_) : file_.decoded.emplace_back(decoded);
  }

  bool scalar(JsonType type) {
    // The parser has read one byte past a number.
    constexpr std::string_view separators = " \t\r\n,:[]{}\"";
    const size_t end = text_.find_last_not_of(separators, feed_.last()) + 1;
    const Span span{static_cast<uint32_t>(text_.find_last_of(separators, end - 1) + 1),
                    static_cast<uint32_t>(end)};
    return value(type, span, span.of(text_));
  }

  bool value(JsonType type, Span span, std::string_view text) {
    if (inEntry_ && depth_ == entryDepth_) {
      Field& field = file_.fields.back();
      field.type = type;
      field.valueSpan = span;
      field.text = text;
    } else if (depth_ < entryDepth_ && !wrongTop_) {
      wrongTop_ = depth_ == 0;
      file_.strays.push_back({span, type, wrongTop_});
    }
    return true;
  }

  bool open(JsonType type) {
    const Span bracket{feed_.last(), feed_.last() + 1};
    if (depth_ + 1 == entryDepth_ && type == JsonType::Object && !wrongTop_) {
      inEntry_ = true;
      file_.entries.push_back({{&file_.source, bracket}, {}});
      firstFields_.push_back(file_.fields.size());
    } else if (depth_ + 2 != entryDepth_ || type != JsonType::Array) {
      value(type, bracket, {});
    }
    ++depth_;
    return true;
  }

  bool close() {
    if (depth_-- == entryDepth_ && inEntry_) {
      inEntry_ = false;
      file_.entries.back().where.span.end = feed_.last() + 1;
    }
    return true;
  }

  JsonFile& file_;
  std::string_view text_;
  const Feed& feed_;
  size_t entryDepth_;
  size_t depth_ = 0;
  bool inEntry_ = false;
  bool wrongTop_ = false;
  std::vector<size_t> firstFields_;
};

}  // namespace

void readEntries(JsonFile& file) {
  const std::string_view text = file.source.text();
  file.hasByteOrderMark = text.starts_with("\xef\xbb\xbf");
  file.fields.reserve(text.size() / 32);
  Feed feed(text);
  Collector collector(file, feed);
  // The parser takes a NUL byte for the end of the text.
  if (Json::sax_parse(Feed::Iterator(&feed), Feed::Iterator(&feed), &collector) &&
      text[feed.last()] == '\0') {
    collector.fail(feed.last(), "invalid JSON: a NUL byte follows the value", "remove it");
  }
  collector.finish();
}

std::string escapeJson(std::string_view text) {
  if (std::ranges::all_of(text, isPlain)) return std::string(text);
  const std::string quoted = Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace pmetric

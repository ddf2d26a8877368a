#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <tl/expected.hpp>

#include "arch/file_system.hpp"
#include "arch/keys.hpp"
#include "grammar/source.hpp"

namespace pmetric {

enum class JsonType : uint8_t { String, Number, Boolean, Null, Array, Object };

std::string_view nameOf(JsonType type);

/// One key of an entry, with its value.
struct Field {
  const SourceFile* file = nullptr;
  /// A string after JSON decoding, or any other scalar as it was typed.
  std::string_view text;
  /// Both without their quotes.
  Span keySpan;
  Span valueSpan;
  Key key = Key::Unknown;
  JsonType type = JsonType::String;

  std::string_view keyText() const { return keySpan.of(file->text()); }
  Location whereKey() const { return {file, keySpan}; }
  Location where() const { return {file, valueSpan}; }
  /// The bytes of the file that a part of `text` was decoded from.
  Location where(Span decoded) const;
  /// The same for a view into `text`.
  Location where(std::string_view part) const;
};

/// One object of a file's top-level array.
struct Entry {
  Location where;
  std::span<const Field> fields;
  /// A bit for each key among the fields, since most look-ups are for one that is missing.
  uint64_t keyBits = 0;

  static constexpr uint64_t bitOf(Key key) { return uint64_t{1} << (static_cast<unsigned>(key) % 64); }
  bool has(Key key) const { return (keyBits & bitOf(key)) != 0; }

  /// The last field with this key, which is the one that perf reads.
  const Field* find(Key key) const {
    for (size_t at = has(key) ? fields.size() : 0; at-- > 0;) {
      if (fields[at].key == key) return &fields[at];
    }
    return nullptr;
  }
  /// Empty if the key is missing or its value is not a string.
  std::string_view text(Key key) const;
  /// The metric or event that the entry is about.
  std::string_view name() const;
};

/// A pmu-events file with the place of everything in it. Fields point into it, so it does not move.
class JsonFile {
 public:
  struct Error {
    Span span;
    std::string message;
    std::string advice;
  };
  /// A value where an entry, or the array of entries, should be.
  struct Stray {
    Span span;
    JsonType type = JsonType::Null;
    bool topLevel = false;
  };

  /// Reads `text`, or records why the file could not be read.
  JsonFile(Path absolute, std::string shownAs, tl::expected<std::string, std::string> text);

  /// metricgroups.json is one object of group descriptions, and is read as one entry.
  bool describesGroups() const { return describesGroups_; }
  bool inSystemFolder() const { return path.parent_path().filename() == "sys"; }
  /// Whether the file is broken in such a way that it may well have been meant to define `name`.
  bool mayHide(std::string_view name) const;

  Path path;
  SourceFile source;
  /// A file with an error has no entries.
  std::optional<Error> error;
  bool hasByteOrderMark = false;
  std::vector<Stray> strays;
  std::vector<Entry> entries;
  std::vector<Field> fields;
  /// The strings that differ from their bytes in the file.
  std::deque<std::string> decoded;

 private:
  bool describesGroups_ = path.native().ends_with("metricgroups.json");
};

/// A text as it must stand between the quotes of a JSON string.
std::string escapeJson(std::string_view text);

}  // namespace pmetric

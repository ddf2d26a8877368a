#pragma once

#include <array>
#include <ostream>
#include <span>
#include <string_view>

#include "grammar/finding.hpp"

namespace pmetric {

/// Writes one JSON object as its members are given, so that a large report is never held in memory.
class JsonWriter {
 public:
  explicit JsonWriter(std::ostream& out) : out_(out) { open('{'); }
  JsonWriter(const JsonWriter&) = delete;
  JsonWriter& operator=(const JsonWriter&) = delete;
  ~JsonWriter() { out_ << pending_ << "\n}\n"; }

  JsonWriter& member(std::string_view key, std::string_view text);
  /// A number that is not finite becomes "nan", "inf" or "-inf".
  JsonWriter& member(std::string_view key, double number);
  JsonWriter& count(std::string_view key, size_t number) { return member(key, static_cast<double>(number)); }
  JsonWriter& flag(std::string_view key, bool value);

  JsonWriter& object(std::string_view key, const auto& writeMembers) {
    name(key).open('{');
    writeMembers(*this);
    return close('}');
  }

  /// An array with an object for each item, one to a line.
  JsonWriter& array(std::string_view key, const auto& items, const auto& writeMembers) {
    beginArray(key);
    for (const auto& one : items) item([&](JsonWriter& json) { writeMembers(json, one); });
    return endArray();
  }

  // The same in steps, for items that come one at a time.
  void beginArray(std::string_view key) { name(key).open('['); }
  void item(const auto& writeMembers) {
    separate(depth_ == 2).open('{');
    writeMembers(*this);
    close('}');
  }
  JsonWriter& endArray() { return close(']'); }

  /// An array that holds one object.
  JsonWriter& arrayOfOne(std::string_view key, const auto& writeMembers) {
    return array(key, std::array{0}, [&](JsonWriter& json, int /*item*/) { writeMembers(json); });
  }

  JsonWriter& strings(std::string_view key, const auto& texts) {
    name(key).open('[');
    for (const auto& text : texts) separate(false).quote(text);
    return close(']');
  }

 private:
  JsonWriter& name(std::string_view key);
  JsonWriter& separate(bool onNewLine);
  void quote(std::string_view text);
  void open(char bracket);
  JsonWriter& close(char bracket);

  std::ostream& out_;
  /// A stream takes many small writes slowly.
  std::string pending_;
  size_t depth_ = 0;
  bool first_ = true;
};

/// An object of names with their counts.
inline void writeWitness(JsonWriter& json, std::string_view key, const auto& witness) {
  json.object(key, [&](JsonWriter& out) {
    for (const auto& [name, count] : witness) out.member(name, count);
  });
}

/// The member "findings".
void writeFindings(JsonWriter& json, std::span<const Finding> findings);

}  // namespace pmetric

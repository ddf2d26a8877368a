#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/source.hpp"

namespace pmetric {

/// A value of one of our data files or of pmetric.toml. Asking it for the wrong type, like any other
/// fault in such a file, is refused with the file and line.
class Toml {
 public:
  static Toml parse(const std::string& path, std::string text);

  /// A missing key gives an absent value, which reads as empty.
  const Toml& operator[](std::string_view key) const;
  explicit operator bool() const { return type_ != Type::Absent; }

  std::string text() const;
  /// The text of a key that must be there and must not be empty.
  std::string required(std::string_view key) const;
  int64_t integer() const;
  bool boolean() const;
  /// An array of strings, or one string taken as an array of one.
  std::vector<std::string> texts() const;
  const std::vector<Toml>& items() const;
  /// The values of a table; each knows its key.
  const std::vector<Toml>& members() const;
  const std::string& key() const { return key_; }
  /// Refuses a table with a key that is not in the space-separated list.
  void allowOnly(std::string_view keys) const;

  Location where() const { return {file_.get(), span_}; }
  [[noreturn]] void refuse(std::string_view message) const;

 private:
  enum class Type : uint8_t { Absent, Text, Integer, Boolean, Array, Table, Other };
  friend struct TomlCopier;

  void expect(Type type, std::string_view what) const;

  std::shared_ptr<const SourceFile> file_;
  Span span_;
  Type type_ = Type::Absent;
  std::string key_;
  std::string text_;
  int64_t integer_ = 0;
  std::vector<Toml> children_;
};

}  // namespace pmetric

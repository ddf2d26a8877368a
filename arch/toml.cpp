#include "arch/toml.hpp"

#include <fmt/format.h>

#include <algorithm>

#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES 8
#include <toml++/toml.h>

#include "grammar/finding.hpp"
#include "grammar/nearest.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

/// toml++ caps the nesting of brackets, but not that of dotted keys, and both nest its calls.
constexpr ptrdiff_t mostDotsInLine = 1000;

}  // namespace

struct TomlCopier {
  std::shared_ptr<const SourceFile> file;
  std::vector<uint32_t> lineStarts{0};

  uint32_t offset(const toml::source_position& position) const {
    if (position.line == 0 || position.line > lineStarts.size()) return 0;
    return std::min<uint32_t>(lineStarts[position.line - 1] + position.column - 1, file->text().size());
  }

  Toml copy(const toml::node& node, std::string_view key) const {
    Toml value;
    value.file_ = file;
    value.key_ = key;
    value.span_ = {offset(node.source().begin),
                   std::max(offset(node.source().begin), offset(node.source().end))};
    value.type_ = Toml::Type::Other;
    if (const auto* text = node.as_string()) {
      value.type_ = Toml::Type::Text;
      value.text_ = text->get();
    } else if (node.is_integer() || node.is_boolean()) {
      value.type_ = node.is_integer() ? Toml::Type::Integer : Toml::Type::Boolean;
      value.integer_ = node.value_or<int64_t>(0);
    } else if (const auto* array = node.as_array()) {
      value.type_ = Toml::Type::Array;
      for (const toml::node& item : *array) value.children_.push_back(copy(item, key));
    } else if (const auto* table = node.as_table()) {
      value.type_ = Toml::Type::Table;
      for (const auto& [name, member] : *table) value.children_.push_back(copy(member, name.str()));
    }
    return value;
  }
};

Toml Toml::parse(const std::string& path, std::string text) {
  TomlCopier copier{std::make_shared<const SourceFile>(path, std::move(text))};
  const std::string_view source = copier.file->text();
  for (size_t at = source.find('\n'); at != std::string_view::npos; at = source.find('\n', at + 1)) {
    copier.lineStarts.push_back(at + 1);
  }
  for (const uint32_t start : copier.lineStarts) {
    const Span line = copier.file->lineAround(start);
    if (std::ranges::count(line.of(source), '.') > mostDotsInLine)
      refuseAt({copier.file.get(), line}, fmt::format("the line has more than {} dots", mostDotsInLine));
  }
  try {
    return copier.copy(toml::parse(source), "");
  } catch (const toml::parse_error& error) {
    throw Refusal(fmt::format("{}:{}:{}: {}", path, error.source().begin.line, error.source().begin.column,
                              error.description()));
  }
}

const Toml& Toml::operator[](std::string_view key) const {
  static const Toml absent;
  const auto found = std::ranges::find(members(), key, &Toml::key_);
  return found == children_.end() ? absent : *found;
}

std::string Toml::text() const {
  expect(Type::Text, "a string");
  return text_;
}

std::string Toml::required(std::string_view key) const {
  std::string value = (*this)[key].text();
  if (trim(value).empty()) refuse(fmt::format("this [[{}]] needs '{}'", key_, key));
  return value;
}

int64_t Toml::integer() const {
  expect(Type::Integer, "a whole number");
  return integer_;
}

bool Toml::boolean() const {
  expect(Type::Boolean, "true or false");
  return integer_ != 0;
}

std::vector<std::string> Toml::texts() const {
  if (type_ == Type::Text) return {text_};
  std::vector<std::string> texts;
  for (const Toml& item : items()) texts.push_back(item.text());
  return texts;
}

const std::vector<Toml>& Toml::items() const {
  expect(Type::Array,
         type_ == Type::Table ? fmt::format("written [[{}]], with double brackets", key_) : "an array");
  return children_;
}

const std::vector<Toml>& Toml::members() const {
  expect(Type::Table, "a table");
  return children_;
}

void Toml::allowOnly(std::string_view keys) const {
  for (const Toml& member : members()) {
    if (listed(keys, member.key_)) continue;
    member.refuse(fmt::format(
        "unknown key '{}'; {}", member.key_,
        Nearest(member.key_).offerWords(keys).advice(fmt::format("the keys here are: {}", keys))));
  }
}

void Toml::refuse(std::string_view message) const {
  refuseAt(where(), message);
}

void Toml::expect(Type type, std::string_view what) const {
  if (type_ != type && type_ != Type::Absent) refuse(fmt::format("'{}' must be {}", key_, what));
}

}  // namespace pmetric

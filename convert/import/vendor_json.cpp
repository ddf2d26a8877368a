#include "convert/import/vendor_json.hpp"

#include <fmt/format.h>

namespace pmetric {
namespace {

/// Copying or printing a value recurses.
constexpr size_t deepestJson = 200;

bool isTooDeep(std::string_view text) {
  size_t depth = 0;
  for (size_t at = 0; at < text.size() && depth <= deepestJson; ++at) {
    if (text[at] == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (text[at] == '[' || text[at] == '{') {
      ++depth;
    } else if ((text[at] == ']' || text[at] == '}') && depth > 0) {
      --depth;
    }
  }
  return depth > deepestJson;
}

}  // namespace

VendorJson::VendorJson(const FileSystem& files, const Path& path, const ImportOptions& options)
    : source(std::make_shared<SourceFile>(displayPath(path, options.workingDirectory), files.require(path))) {
  if (isTooDeep(source->text()))
    throw Refusal(fmt::format("{}: the JSON is nested more than {} deep", source->path(), deepestJson));
  try {
    root = Value::parse(source->text());
  } catch (const Value::exception& error) {
    const std::string_view message = error.what();
    throw Refusal(fmt::format("{}: {}", source->path(), clip(message.substr(message.find("] ") + 2), 300)));
  }
}

const VendorJson::Value& VendorJson::member(const Value& object, const char* key) {
  static const Value null;
  const auto found = object.find(key);
  return found == object.end() ? null : *found;
}

std::string VendorJson::text(const Value& object, const char* key) {
  const Value& value = member(object, key);
  return value.is_string()   ? std::string(trim(value.get_ref<const std::string&>()))
         : value.is_number() ? value.dump()
                             : "";
}

Origin VendorJson::originAt(size_t begin, size_t size) const {
  return {{source.get(), {static_cast<uint32_t>(begin), static_cast<uint32_t>(begin + size)}}};
}

Origin VendorJson::seek(std::string_view string, bool asKey) {
  const std::string_view all = source->text();
  const std::string quoted = fmt::format("\"{}\"", string);
  // A string with escapes is not found as it reads, and must not cost a pass over the whole file each time.
  const std::string_view ahead = all.substr(0, std::min(all.size(), cursor_ + (size_t{1} << 20U)));
  for (size_t at = ahead.find(quoted, cursor_); at != std::string_view::npos;
       at = ahead.find(quoted, at + 1)) {
    const size_t next = all.find_first_not_of(" \t\r\n:", at + quoted.size());
    if (asKey && (next == std::string_view::npos || all[next] != '{')) continue;
    cursor_ = at + 1;
    return originAt(cursor_, string.size());
  }
  return originAt(cursor_, 0);
}

Origin VendorJson::valueOf(std::string_view key) const {
  const std::string_view ahead = source->text().substr(0, cursor_ + (size_t{1} << 16U));
  const size_t at = ahead.find(fmt::format("\"{}\"", key), cursor_);
  const size_t begin = at == std::string_view::npos ? at : ahead.find('"', at + key.size() + 2);
  const size_t end = begin == std::string_view::npos ? begin : ahead.find('"', begin + 1);
  return end == std::string_view::npos ? originAt(cursor_, 0) : originAt(begin + 1, end - begin - 1);
}

}  // namespace pmetric

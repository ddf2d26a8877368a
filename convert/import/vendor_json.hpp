#pragma once

#include <nlohmann/json.hpp>

#include "convert/import/draft.hpp"

namespace pmetric {

/// A vendor's JSON file. Only the readers' own source files include this.
class VendorJson {
 public:
  using Value = nlohmann::ordered_json;

  /// Refuses text that is not JSON, with the place.
  VendorJson(const FileSystem& files, const Path& path, const ImportOptions& options);

  /// A missing member is null, and so has no members or items of its own.
  static const Value& member(const Value& object, const char* key);
  /// A string without the spaces around it, or a number as it was typed; otherwise nothing.
  static std::string text(const Value& object, const char* key);

  /// The next place where a string stands as a value, or with `asKey` as the key of an object. Entries are
  /// read in order, so each search goes on from the last.
  Origin seek(std::string_view string, bool asKey = false);
  /// The value of a key in the entry that was last sought.
  Origin valueOf(std::string_view key) const;

  std::shared_ptr<const SourceFile> source;
  Value root;

 private:
  Origin originAt(size_t begin, size_t size) const;

  size_t cursor_ = 0;
};

}  // namespace pmetric

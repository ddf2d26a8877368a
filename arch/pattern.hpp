#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace pmetric {

/// A POSIX extended regular expression that must match a whole text, as in a mapfile or a Compat.
class Pattern {
 public:
  explicit Pattern(std::string text);

  /// Why the C library, and so perf, rejects the pattern; empty if it is valid.
  const std::string& error() const;
  bool matches(const std::string& subject) const;

 private:
  /// Compiled on first use, as a run on one CPU needs few of a mapfile's rows.
  class Compiled;
  std::shared_ptr<Compiled> compiled_;
};

/// Some of the texts that a pattern is written to match: all of them if they are few, and otherwise the
/// shortest. [[:xdigit:]] stands for `hexDigits`, and '.' for `anyCharacter`.
std::vector<std::string> sampleMatches(std::string_view pattern, std::string_view hexDigits,
                                       char anyCharacter);

}  // namespace pmetric

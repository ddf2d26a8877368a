#pragma once

#include <string>
#include <string_view>

#include "grammar/finding.hpp"

namespace pmetric {

/// Users' text made safe to show on one line: each control character, direction override or byte that is
/// not UTF-8 becomes one U+FFFD, so that columns still line up. A tab becomes a space.
std::string printable(std::string_view text);

/// Breaks a paragraph into lines of at most 100 characters.
std::string wrapped(std::string_view paragraph);

/// Colours text, or leaves it plain.
class Palette {
 public:
  explicit Palette(bool colour) : colour_(colour) {}

  std::string bold(std::string_view text) const { return paint("1", text); }
  std::string faint(std::string_view text) const { return paint("2", text); }
  std::string good(std::string_view text) const { return paint("1;32", text); }
  std::string of(Severity severity, std::string_view text) const {
    return paint(severity == Severity::Error     ? "1;31"
                 : severity == Severity::Warning ? "1;33"
                                                 : "1;36",
                 text);
  }

 private:
  std::string paint(std::string_view code, std::string_view text) const;

  bool colour_;
};

}  // namespace pmetric

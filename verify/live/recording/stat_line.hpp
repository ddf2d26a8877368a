#pragma once

#include "verify/live/block.hpp"

namespace pmetric {

/// What one line of `perf stat` output is.
struct StatLine {
  enum class Kind : uint8_t {
    Other,
    /// "Performance counter stats for ..."
    Heading,
    Row,
    Elapsed,
    /// It looks like a count, and is none that we can read.
    Unreadable,
  };

  Kind kind = Kind::Other;
  CountRow row;
  /// The timestamp of a row, or the elapsed seconds.
  double time = NAN;
  /// Whether the text after '#' stops short, as when a mailer has wrapped the line.
  bool cutShort = false;
};

// One for each form of output. The line has no mail quoting.
StatLine readHumanLine(std::string_view line);
StatLine readCsvLine(std::string_view line, char separator);
StatLine readJsonLine(std::string_view line);

/// The separator of a line of `perf stat -x`, or 0 if it is not one.
char csvSeparatorOf(std::string_view line);

// What the three readers share.
/// A number with at most one decimal point or comma, or "nan". Sets `rounding` to half its last digit.
bool readNumber(std::string_view text, double& value, double& rounding);
/// Such a number, or "<not counted>" or "<not supported>".
bool readCount(std::string_view text, CountRow& row);
bool isTimestamp(std::string_view word);
bool isScope(std::string_view word);
/// Whether the number of CPUs in a scope is printed after it.
bool scopeHasSize(std::string_view scope);
/// Takes the metric's name from "%  tma_retiring".
void readMetric(std::string_view value, std::string_view unitAndName, CountRow& row);

}  // namespace pmetric

#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "grammar/source.hpp"

namespace pmetric {

enum class Severity : uint8_t { Note, Warning, Error };

constexpr std::string_view nameOf(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

/// Replaces the bytes at a location. Only for changes that cannot alter an intended value.
struct Edit {
  Location where;
  std::string replacement;
};

struct Finding {
  std::string_view rule;
  Severity severity = Severity::Error;
  Location where;
  /// Holds no CPU name and no line number, so that one fault reads the same wherever it recurs.
  std::string message;
  /// The next step for the author.
  std::string advice;
  std::string cpu;
  /// The metric or event concerned, and the PMU that sets it apart from others of that name.
  std::string name;
  std::string pmu;
  /// A second place involved, such as the first of two definitions.
  std::optional<Location> related;
  std::optional<Edit> fix;
  /// Counts that show the fault, with the value that they give.
  std::string evidence;
};

/// What the manual and `pmetric rules` say about a rule. Tests run both examples.
struct RuleInfo {
  std::string_view name;
  /// The gravest that the rule reports; it may report doubtful cases more mildly.
  Severity severity = Severity::Error;
  std::string_view summary;
  std::string_view explanation;
  std::string_view cannotSee;
  std::string_view bad;
  std::string_view good;
  /// The file that the examples stand for, under `arch`.
  std::string_view exampleFile = "x86/example/metrics.json";
  /// Rules, space-separated, whose finding on a metric already says what this one would.
  std::string_view coveredBy;
};

/// The job cannot be done at all: bad usage, or nothing to work on.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace pmetric

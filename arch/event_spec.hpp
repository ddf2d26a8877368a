#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <vector>

namespace pmetric {

/// `cmask=1`, or a bare word such as `inv` or an event's name.
struct Term {
  std::string name;
  std::optional<std::string> value;
};

/// An event as a formula writes it: NAME, NAME:mods, pmu@terms@mods or NAME@terms@mods.
struct EventSpec {
  /// The PMU or the event before the first '@' or ':'.
  std::string head;
  /// Empty exactly when there is no '@'.
  std::vector<Term> terms;
  std::string modifiers;
};

struct SpecError {
  std::string message;
  std::string advice;
};

/// Splits a name, after un-escaping, as util/metricgroup.c does for perf's event parser.
tl::expected<EventSpec, SpecError> parseEventSpec(std::string_view name);
std::vector<Term> parseTerms(std::string_view list);

}  // namespace pmetric

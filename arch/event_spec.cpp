#include "arch/event_spec.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/print.hpp"
#include "grammar/text.hpp"

namespace pmetric {

std::vector<Term> parseTerms(std::string_view list) {
  std::vector<Term> terms;
  for (const std::string_view term : split(list, ',')) {
    const size_t equals = term.find('=');
    terms.push_back({std::string(trim(term.substr(0, equals)))});
    if (equals != std::string_view::npos) terms.back().value = trim(term.substr(equals + 1));
  }
  return terms;
}

tl::expected<EventSpec, SpecError> parseEventSpec(std::string_view name) {
  const auto fault = [&](std::string_view what, std::string advice) {
    return tl::unexpected(SpecError{fmt::format("'{}' {}", clip(name), what), std::move(advice)});
  };
  const size_t first = name.find('@');
  if (first == std::string_view::npos) {
    const size_t colon = name.find(':');
    if (colon == std::string_view::npos) return EventSpec{std::string(name)};
    if (name.find_first_of("-,=") != std::string_view::npos) {
      return fault("has a ':' as well as a '-', ',' or '=', which perf's event parser rejects",
                   fmt::format("name the PMU: 'pmu@{}@{}'", escapeName(clip(name.substr(0, colon))),
                               clip(name.substr(colon + 1))));
    }
    return EventSpec{std::string(name.substr(0, colon)), {}, std::string(name.substr(colon + 1))};
  }
  if (std::ranges::count(name, '@') != 2 || first == 0)
    return fault("needs a name, then exactly two '@'", "write 'pmu@event@'");
  const size_t last = name.rfind('@');
  EventSpec spec{std::string(name.substr(0, first)), parseTerms(name.substr(first + 1, last - first - 1)),
                 std::string(name.substr(last + 1))};
  if (spec.terms.empty() || std::ranges::any_of(spec.terms, [](const Term& term) {
        return term.name.empty() || term.value == "";
      })) {
    return fault("has an empty term", "write 'pmu@event\\,term\\=value@'");
  }
  if (contains(name, ":"))
    return fault("has both '@' and ':'", "modifiers follow the last '@' with no colon: 'pmu@event@k'");
  return spec;
}

}  // namespace pmetric

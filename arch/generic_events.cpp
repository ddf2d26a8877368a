#include "arch/generic_events.hpp"

#include <algorithm>
#include <array>

#include "grammar/text.hpp"

namespace pmetric {
namespace {

constexpr std::string_view caches = "L1-dcache l1-d l1d L1-data L1-icache l1-i l1i L1-instruction LLC L2 "
                                    "dTLB d-tlb Data-TLB iTLB i-tlb Instruction-TLB "
                                    "branch branches bpu btb bpc node";
constexpr std::string_view cacheParts = "load loads read store stores write prefetch prefetches "
                                        "speculative-read speculative-load refs Reference ops access "
                                        "misses miss";

/// Whether `name` is a word of `list` followed by at most `parts` cache parts.
bool startsCacheEvent(std::string_view name, std::string_view list, int parts) {
  if (listed(list, name)) return true;
  for (size_t dash = name.find('-'); dash != std::string_view::npos && parts > 0;
       dash = name.find('-', dash + 1)) {
    if (listed(list, name.substr(0, dash)) && startsCacheEvent(name.substr(dash + 1), cacheParts, parts - 1))
      return true;
  }
  return false;
}

}  // namespace

std::string_view usualName(std::string_view name) {
  static constexpr auto aliases = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"cpu-cycles", "cycles"},
      {"branch-instructions", "branches"},
      {"idle-cycles-frontend", "stalled-cycles-frontend"},
      {"idle-cycles-backend", "stalled-cycles-backend"},
      {"faults", "page-faults"},
      {"cs", "context-switches"},
      {"migrations", "cpu-migrations"},
  });
  const auto* alias = std::ranges::find_if(aliases, [&](const auto& one) { return one.first == name; });
  return alias == aliases.end() ? name : alias->second;
}

bool isCacheEvent(std::string_view name) {
  return name.size() < 64 && startsCacheEvent(name, caches, 2);
}

std::optional<uint64_t> rawEventCode(std::string_view name, bool amongTerms) {
  if (!name.starts_with('r')) return std::nullopt;
  name.remove_prefix(amongTerms && name.starts_with("r0x") ? 3 : 1);
  if (name.size() > 16 || !std::ranges::all_of(name, isHexDigit)) return std::nullopt;
  return parseInteger("0x" + std::string(name));
}

}  // namespace pmetric

#include "arch/unit.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "grammar/text.hpp"

namespace pmetric {
namespace {

using Kind = Unit::Kind;

struct Measure {
  std::string_view spellings;
  Kind kind;
  double size = 1;
};

constexpr auto measures = std::to_array<Measure>({
    {"b byte bytes", Kind::Bytes},
    {"kb kbytes", Kind::Bytes, 1e3},
    {"mb mbytes", Kind::Bytes, 1e6},
    {"gb gbytes", Kind::Bytes, 1e9},
    {"tb", Kind::Bytes, 1e12},
    {"kib", Kind::Bytes, 0x1p10},
    {"mib", Kind::Bytes, 0x1p20},
    {"gib", Kind::Bytes, 0x1p30},
    {"tib", Kind::Bytes, 0x1p40},
    {"s sec secs second seconds", Kind::Time},
    {"ms msec milliseconds", Kind::Time, 1e-3},
    {"us usec microseconds", Kind::Time, 1e-6},
    {"ns nsec nanoseconds", Kind::Time, 1e-9},
    {"hz", Kind::Frequency},
    {"khz", Kind::Frequency, 1e3},
    {"mhz", Kind::Frequency, 1e6},
    {"ghz", Kind::Frequency, 1e9},
    {"cycles cycle clocks clks", Kind::Cycles},
    {"count counts events", Kind::Count},
    {"k", Kind::Count, 1e3},
    {"m", Kind::Count, 1e6},
    {"g", Kind::Count, 1e9},
});

/// Splits "bytes per cycle", "per_instr" or "MB/s" at the line.
std::pair<std::string_view, std::string_view> splitAtLine(std::string_view words) {
  if (words.starts_with("per ")) return {{}, words.substr(4)};
  for (const std::string_view line : {" per ", "/"}) {
    if (const size_t at = words.find(line); at != std::string_view::npos) {
      return {trim(words.substr(0, at)), trim(words.substr(at + line.size()))};
    }
  }
  return {words, {}};
}

}  // namespace

bool Unit::isIntensive() const {
  return perSecond || !per.empty() || kind == Kind::Percent || kind == Kind::PerThousand ||
         kind == Kind::Frequency;
}

Unit unitLabelled(std::string_view label) {
  std::string text = lower(trim(label));
  std::ranges::replace(text, '_', ' ');
  for (const std::string_view prefix : {"nano ", "micro ", "milli "}) {
    if (const size_t at = text.find(prefix); at != std::string::npos) text.erase(at + prefix.size() - 1, 1);
  }
  const std::string_view words = text;
  if (words.starts_with('%') || words.starts_with("percent")) {
    std::string_view rest = trim(words.substr(words[0] == '%' ? 1 : std::min(words.find(' '), words.size())));
    if (rest.starts_with("of ")) rest.remove_prefix(3);
    return {.kind = Kind::Percent, .per = std::string(rest)};
  }
  if (listed("mpki pki pti", words)) return {.kind = Kind::PerThousand, .per = "instructions"};
  const auto [above, below] = splitAtLine(words);
  Unit unit;
  const std::string_view lastWord = above.substr(above.rfind(' ') + 1);
  for (const Measure& measure : measures) {
    if (listed(measure.spellings, lastWord)) unit = {.kind = measure.kind, .size = measure.size};
  }
  unit.perSecond = listed("s sec second", below);
  if (unit.perSecond || below.empty()) return unit;
  for (const std::string_view thousand : {"1k ", "1000 ", "thousand ", "kilo ", "kilo"}) {
    if (below.starts_with(thousand))
      return {.kind = Kind::PerThousand, .per = std::string(below.substr(thousand.size()))};
  }
  unit.per = below;
  if (unit.kind == Kind::Unknown || unit.kind == Kind::Cycles) unit.kind = Kind::PerItem;
  return unit;
}

ScaleUnit ScaleUnit::parse(std::string_view text) {
  if (text.empty()) return {};
  // perf calls strtod too, so "1e2%" and "0x10" mean the same here.
  const std::string terminated(text);
  char* end = nullptr;
  const double factor = std::strtod(terminated.c_str(), &end);
  const std::string_view label = text.substr(end - terminated.c_str());
  return {factor, label.size() < text.size(), label, unitLabelled(label)};
}

}  // namespace pmetric

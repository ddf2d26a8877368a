#include "arch/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pmetric {

int topdownLevel(const Metric& metric) {
  for (const std::string_view group : metric.groups) {
    if (group.size() < 2 || !isDigit(group.back())) continue;
    const std::string_view stem = group.substr(0, group.size() - 1);
    if (equalIgnoringCase(stem, "TopdownL") || equalIgnoringCase(stem, "PipelineL"))
      return group.back() - '0';
  }
  return 0;
}

std::optional<double> wholeOf(const Cpu& cpu, const Metric& metric) {
  if (!metric.expr.sound() || !(metric.scale.factor > 0) || std::isinf(metric.scale.factor))
    return std::nullopt;
  if (metric.scale.isPercent()) return 100 / metric.scale.factor;
  const Dimension& dimension = cpu.dimensions[metric.expr.root()];
  if (!metric.scale.label.empty() || dimension.constant || dimension.degree != 0 || dimension.time != 0)
    return std::nullopt;
  if (dimension.decade == 2) return 100;
  const bool isFraction = metric.scale.factor == 100 ||
                          (topdownLevel(metric) > 0 && !hasAnyWord(wordsOf(metric.name), "info ipc cpi"));
  return dimension.decade == 0 && isFraction ? std::optional(1.0) : std::nullopt;
}

Growth growthOf(const Metric& metric) {
  using Kind = Unit::Kind;
  const Unit& unit = metric.scale.unit;
  if (unit.kind == Kind::Percent) return {0, "a percentage"};
  if (unit.kind == Kind::Frequency) return {0, "a frequency"};
  if (unit.isIntensive()) return {0, unit.perSecond ? "a rate" : "a ratio"};
  const std::string name = wordsOf(metric.name);
  if (unit.kind == Kind::Bytes || unit.kind == Kind::Count) return {};
  if (hasAnyWord(name, "latency lat") && unit.kind != Kind::Unknown) return {0, "a latency"};
  if (hasAnyWord(name, "ratio percent pct fraction ipc cpi mpki pki pti utilization") ||
      topdownLevel(metric) > 0)
    return {0, "a ratio"};
  if (unit.kind != Unit::Kind::Unknown) return {};
  if (hasAnyWord(name, "freq frequency")) return {0, "a frequency"};
  const std::string opening = wordsOf(openingOf(metric));
  const bool opensAsRatio =
      hasAnyWord(opening.substr(0, opening.find(' ', 1) + 1), "fraction percentage ratio");
  const size_t per = opening.find(" per ");
  // A total may be given for each part of the machine.
  const bool perEvent =
      per != std::string::npos && per > 0 &&
      !hasAnyWord(opening.substr(per), "core cpu thread processor socket package chip die channel");
  return opensAsRatio || perEvent ? Growth{0, "a ratio"} : Growth();
}

std::string shownValue(const Metric& metric, double value) {
  const std::string_view label = metric.scale.label;
  return fmt::format("{:.6g}{}{}", value * metric.scale.factor + 0.0,
                     label.empty() || label[0] == '%' ? "" : " ", clip(label));
}

std::string openingOf(const Metric& metric) {
  const std::string_view description = metric.description();
  std::string opening;
  int depth = 0;
  for (const char c : description.substr(0, std::min(description.find(". "), description.find("; ")))) {
    depth += c == '(' ? 1 : 0;
    if (depth <= 0) opening += c;
    depth -= c == ')' ? 1 : 0;
  }
  return opening;
}

std::string wordsOf(std::string_view text) {
  std::string words = " ";
  for (const char c : text) {
    if (isLetter(c) || isDigit(c)) {
      words += toLower(c);
    } else if (words.back() != ' ') {
      words += ' ';
    }
  }
  return words.back() == ' ' ? words : words + ' ';
}

bool hasAnyWord(std::string_view words, std::string_view wanted) {
  for (size_t begin = 0, end = 0; begin < wanted.size(); begin = end + 1) {
    end = std::min(wanted.find(' ', begin), wanted.size());
    if (listed(words, wanted.substr(begin, end - begin))) return true;
  }
  return false;
}

}  // namespace pmetric

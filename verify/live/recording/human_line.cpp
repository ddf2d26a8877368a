#include <algorithm>
#include <array>

#include "grammar/text.hpp"
#include "verify/live/recording/stat_line.hpp"

namespace pmetric {
namespace {

using Kind = StatLine::Kind;

std::string_view takeWord(std::string_view& text) {
  const std::string_view word =
      text.substr(0, std::ranges::find_if(text, [](char c) { return c == ' ' || c == '\t'; }) - text.begin());
  text = trim(text.substr(word.size()));
  return word;
}

/// Takes "( +- 0.18% )" and "(66.79%)" off the end.
void takeBrackets(std::string_view& text, CountRow& row) {
  while (text.ends_with("%)") || text.ends_with("% )")) {
    const size_t open = text.rfind('(');
    if (open == std::string_view::npos) return;
    double share = 0;
    double rounding = 0;
    if (readNumber(trim(text.substr(open + 1, text.rfind('%') - open - 1)), share, rounding))
      row.running = share / 100;
    text = trim(text.substr(0, open));
  }
}

/// The bytes of a mark that groups digits, if one stands here with exactly three digits after it.
size_t groupMark(std::string_view text) {
  constexpr std::array<std::string_view, 7> marks{",", ".", " ", "'", "\u202f", "\u2019", "\u2009"};
  for (const std::string_view mark : marks) {
    if (!text.starts_with(mark)) continue;
    const std::string_view rest = text.substr(mark.size());
    const auto digits = std::ranges::find_if_not(rest, isDigit) - rest.begin();
    // In India, groups before the last have two digits.
    if (digits == 3 || (digits == 2 && mark == "," && rest.substr(2).starts_with(','))) return mark.size();
  }
  return 0;
}

/// perf prints a count whole or with two decimals, so three digits after any mark are a group, in any locale.
bool takeCount(std::string_view& text, CountRow& row) {
  if (text.starts_with("<not ")) {
    const std::string_view mark = text.substr(0, text.find('>') + 1);
    text = trim(text.substr(mark.size()));
    return readCount(mark, row);
  }
  std::string digits;
  size_t at = 0;
  while (at < text.size()) {
    const size_t mark = isDigit(text[at]) ? 0 : groupMark(text.substr(at));
    if (mark == 0 && (text[at] == ' ' || text[at] == '\t')) break;
    if (mark == 0) digits += text[at];
    at += std::max<size_t>(mark, 1);
  }
  text = trim(text.substr(at));
  const size_t point = digits.find_first_of(".,");
  return (point == std::string::npos || point + 3 == digits.size()) && readCount(digits, row);
}

bool isUnit(std::string_view word) {
  return listed("ns us ms msec usec sec MiB KiB GiB MB KB GB Bytes bytes Joules mWatts MiB/sec C M W", word);
}

/// "[unit] event [[pmu]] [cgroup]". Prose that starts with a number has more words than that.
Kind readEvent(std::string_view text, CountRow& row) {
  std::string_view name = takeWord(text);
  if (!text.empty() && text[0] != '[' && (isUnit(name) || row.rounding > 0)) {
    row.unit = name;
    name = takeWord(text);
  }
  row.event = name;
  if (text.starts_with('[')) row.event.append(" ").append(takeWord(text));
  const bool hasCgroup = !text.empty();
  if (hasCgroup) row.scope.append(row.scope.empty() ? "" : " ").append(takeWord(text));
  return name.empty() || !text.empty() ||
                 (hasCgroup && name.find_first_of("._-/") == std::string_view::npos &&
                  !listed("cycles instructions branches faults", name))
             ? Kind::Other
             : Kind::Row;
}

void readComment(std::string_view comment, StatLine& line) {
  const std::string_view value = takeWord(comment);
  double number = 0;
  double rounding = 0;
  const bool isValue = readNumber(value, number, rounding);
  line.cutShort = value.empty() || (isValue && (comment.empty() || comment == "%"));
  if (isValue && !line.cutShort) readMetric(value, comment, line.row);
}

}  // namespace

StatLine readHumanLine(std::string_view text) {
  StatLine line;
  if (text.starts_with("Performance counter stats")) return {Kind::Heading};
  double rounding = 0;
  std::string_view rest = text;
  std::string_view word = takeWord(rest);
  if (rest.starts_with("seconds time elapsed") ||
      (rest.starts_with("+-") && contains(rest, "seconds time elapsed"))) {
    line.kind = readNumber(word, line.time, rounding) ? Kind::Elapsed : Kind::Unreadable;
    return line;
  }
  if (rest == "seconds user" || rest == "seconds sys") return line;
  if (isTimestamp(word) && readNumber(word, line.time, rounding)) word = takeWord(rest = text = rest);
  if (isScope(word) && !rest.empty() && (isDigit(rest[0]) || rest[0] == '<' || rest[0] == '#')) {
    line.row.scope = word;
    if (scopeHasSize(word) && rest[0] != '#') takeWord(rest);
    text = rest;
  }
  takeBrackets(text, line.row);
  const size_t hash = text.find('#');
  std::string_view counts = trim(text.substr(0, hash));
  const bool hasCount = !counts.empty() && (isDigit(counts[0]) || counts.starts_with("<not "));
  if (hash != std::string_view::npos && (hasCount || !contains(counts, " ")))
    readComment(trim(text.substr(hash + 1)), line);
  if (!hasCount) {
    line.kind = line.row.metric.empty() ? Kind::Other : Kind::Row;
  } else if (takeCount(counts, line.row)) {
    line.kind = readEvent(counts, line.row);
  } else {
    const bool namesEvent = !counts.empty() && isLetter(counts[0]) && std::ranges::count(counts, ' ') <= 1;
    line.kind = namesEvent ? Kind::Unreadable : Kind::Other;
  }
  return line;
}

}  // namespace pmetric

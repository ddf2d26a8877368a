#include <algorithm>
#include <array>

#include "grammar/text.hpp"
#include "verify/live/recording/stat_line.hpp"

namespace pmetric {
namespace {

using Kind = StatLine::Kind;

bool isDigits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, isDigit);
}

/// The fields of a line, each of which is taken once.
class Fields {
 public:
  Fields(std::string_view line, char separator) : rest_(line), separator_(separator) {}

  std::string_view peek() const { return trim(rest_.substr(0, rest_.find(separator_))); }
  bool empty() const { return rest_.empty(); }

  std::string_view take() {
    const size_t end = std::min(rest_.find(separator_), rest_.size());
    const std::string_view field = trim(rest_.substr(0, end));
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    return field;
  }

  /// Nothing is quoted, so this field and the next may be one that has the separator in it.
  std::string_view joinNext(std::string_view field) {
    const std::string_view next = take();
    return {field.begin(), next.end()};
  }

  /// A decimal comma splits a number where commas also part the fields.
  std::string_view takeNumber() {
    const std::string_view field = take();
    return separator_ == ',' && isDigits(field) && peek().size() == 2 && isDigits(peek()) ? joinNext(field)
                                                                                          : field;
  }

 private:
  std::string_view rest_;
  char separator_;
};

/// Some releases end a line with ", }" or print a bare nan, so this is not a job for a JSON library.
bool takeMember(std::string_view& text, std::string_view& key, std::string_view& value) {
  const size_t open = text.find('"');
  const size_t close = text.find('"', open + 1);
  const size_t start = close == std::string_view::npos ? close : text.find_first_not_of(" :", close + 1);
  if (open == std::string_view::npos || start == std::string_view::npos) return false;
  key = text.substr(open + 1, close - open - 1);
  const bool isQuoted = text[start] == '"';
  size_t end = isQuoted ? text.find('"', start + 1) : text.find_first_of(",}", start);
  while (!isQuoted && end < text.size() - 1 && isDigit(text[end + 1]))
    end = text.find_first_of(",}", end + 1);
  if (end == std::string_view::npos) return false;
  value = trim(text.substr(start + (isQuoted ? 1 : 0), end - start - (isQuoted ? 1 : 0)));
  text.remove_prefix(end + 1);
  return true;
}

}  // namespace

char csvSeparatorOf(std::string_view line) {
  if (contains(line, "# ")) return 0;
  for (const char separator : {';', '\t', '|', ','}) {
    if (std::ranges::count(line, separator) < 4) continue;
    // A count with commas in it has digits on both sides of each, and a row of CSV has an empty field or a
    // unit.
    const std::array pair{separator, separator};
    if (contains(line, {pair.data(), 2}) || readCsvLine(line, separator).kind == Kind::Row) return separator;
  }
  return 0;
}

StatLine readCsvLine(std::string_view text, char separator) {
  StatLine line;
  CountRow& row = line.row;
  Fields fields(text, separator);
  double rounding = 0;
  if (isTimestamp(fields.peek())) readNumber(fields.take(), line.time, rounding);
  if (fields.peek() == "summary") fields.take();
  if (isScope(fields.peek())) row.scope = fields.take();
  if (scopeHasSize(row.scope)) fields.take();
  if (fields.peek().empty()) {
    while (!fields.empty() && fields.peek().empty()) fields.take();
    const std::string_view value = readNumber(fields.peek(), row.printed, rounding) ? fields.take() : "";
    readMetric(value, fields.take(), row);
    line.kind = row.metric.empty() ? Kind::Other : Kind::Row;
    return line;
  }
  const std::string_view count = fields.takeNumber();
  line.kind = isDigit(count[0]) || count[0] == '<' ? Kind::Unreadable : Kind::Other;
  if (!readCount(count, row)) return line;
  row.unit = fields.take();
  std::string_view event = fields.take();
  while (std::ranges::count(event, '/') == 1 && !fields.empty()) event = fields.joinNext(event);
  row.event = event;
  // A cgroup and the deviation of -r may stand before the running time.
  for (bool afterDeviation = false; !fields.empty() && !afterDeviation;) {
    const std::string_view field = fields.take();
    afterDeviation = isDigits(field) && !fields.peek().ends_with('%');
    if (!field.empty() && !isDigit(field[0])) row.scope.append(row.scope.empty() ? "" : " ").append(field);
  }
  if (event.empty() || isDigits(event) || (!row.unit.empty() && isDigit(row.unit[0])) ||
      !readNumber(fields.takeNumber(), row.running, rounding))
    return line;
  row.running /= 100;
  const std::string_view value = fields.take();
  readMetric(value, fields.take(), row);
  line.kind = Kind::Row;
  return line;
}

StatLine readJsonLine(std::string_view text) {
  StatLine line{Kind::Row};
  CountRow& row = line.row;
  std::string_view metricValue;
  double rounding = 0;
  bool hasCount = false;
  for (std::string_view key, value; takeMember(text, key, value);) {
    if (key == "counter-value") {
      hasCount = readCount(value, row);
      if (!hasCount) return {Kind::Unreadable};
    } else if (key == "event") {
      row.event = value;
    } else if (key == "unit") {
      row.unit = value;
    } else if (key == "pcnt-running") {
      row.running = readNumber(value, row.running, rounding) ? row.running / 100 : 1;
    } else if (key == "metric-value") {
      metricValue = value;
    } else if (key == "metric-unit") {
      readMetric(metricValue, value, row);
    } else if (key == "interval") {
      readNumber(value, line.time, rounding);
    } else if (key == "group" || key == "instances" || key == "pass") {
      (key == "group"  ? row.group
       : key == "pass" ? row.pass
                       : row.instances) = parseInteger(value).value_or(0);
    } else if (key == "why" || key == "withheld") {
      row.why = value;
      if (key == "withheld") row.state = CountRow::State::Withheld;
    } else if (key != "event-runtime" &&
               listed("cpu core cache cluster die socket node thread cgroup", key)) {
      row.scope.append(key == "cpu" ? "CPU" : "").append(value);
    }
  }
  if (hasCount == row.event.empty() || !contains(text, "}"))
    line.kind = hasCount && !row.event.empty() && trim(text).empty() ? Kind::Row : Kind::Unreadable;
  if (!hasCount && row.event.empty()) line.kind = row.metric.empty() ? Kind::Other : Kind::Row;
  return line;
}

}  // namespace pmetric

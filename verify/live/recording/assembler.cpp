#include "verify/live/recording/assembler.hpp"

#include <algorithm>
#include <span>

#include "grammar/finding.hpp"
#include "grammar/text.hpp"

namespace pmetric {
namespace {

using Kind = StatLine::Kind;
constexpr size_t mostRowsInBlock = 2'000'000;

bool isSameRow(const CountRow& a, const CountRow& b) {
  return a.event == b.event && a.scope == b.scope && a.group == b.group && a.pass == b.pass;
}

/// The length of one run, where the outputs of several stand together with nothing between them.
size_t periodOf(std::span<const CountRow> rows) {
  const auto isAlike = [](const CountRow& a, const CountRow& b) {
    // perf's own figures change their unit with their size, as from K/sec to M/sec.
    return isSameRow(a, b) &&
           (a.metric == b.metric || (a.metric.ends_with("/sec") && b.metric.ends_with("/sec")));
  };
  for (size_t period = 1; 2 * period <= rows.size(); ++period) {
    if (isAlike(rows[0], rows[period]) && rows.size() % period == 0 &&
        std::ranges::equal(rows.subspan(period), rows.first(rows.size() - period), isAlike))
      return period;
  }
  return rows.size();
}

/// `tail` follows a name as perf printed it, and has the ":u" that perf adds for an ordinary user.
std::string withModifiers(std::string name, std::string_view tail) {
  if (!tail.starts_with(':')) return name;
  const std::string_view added = tail.substr(0, tail.find(' '));
  return name.append(name.find_first_of(":/") == std::string::npos ? added : added.substr(1));
}

}  // namespace

Kind Assembler::add(std::string_view text, size_t number) {
  if (text.starts_with("# started on")) {
    flush();
    block_ = {};
    return Kind::Heading;
  }
  StatLine line = parse(text);
  if (!cut_.empty() && !text.empty() &&
      (line.kind != Kind::Row || contains(line.row.event, "%") || line.row.rounding > 0) &&
      !contains(text, "#")) {
    // The line before stopped short, and this is its end.
    const StatLine whole = readHumanLine(cut_ + " " + std::string(text));
    if (!whole.row.metric.empty() && (line.row.unit.empty() || line.row.unit == "%")) {
      if (cutWasRow_) block_.rows.pop_back();
      line = whole;
    }
  }
  cut_ = line.cutShort ? text : "";
  cutWasRow_ = line.kind == Kind::Row;
  if (line.kind == Kind::Elapsed) block_.seconds = line.time;
  if (line.kind == Kind::Heading || line.kind == Kind::Elapsed) flush();
  const Kind kind = line.kind;
  if (kind == Kind::Row) addRow(std::move(line), number);
  afterProse_ = kind == Kind::Other && !contains(text, "#") && (isLetter(text[0]) || text.ends_with(':'));
  return kind;
}

void Assembler::flush() {
  const std::span<const CountRow> rows = block_.rows;
  // What has a length in time is one run or interval.
  const size_t period = std::isnan(block_.seconds) ? periodOf(rows) : rows.size();
  if (period < rows.size()) {
    for (auto run = rows.begin(); run != rows.end(); run += static_cast<ptrdiff_t>(period))
      sink_({{run, run + static_cast<ptrdiff_t>(period)}});
  } else if (!rows.empty()) {
    sink_(block_);
  }
  if (!rows.empty()) block_.isSummary = false;
  block_.rows.clear();
  block_.seconds = NAN;
}

StatLine Assembler::parse(std::string_view text) {
  if (text.starts_with('{')) return readJsonLine(text);
  // perf quotes nothing, but a spreadsheet may have saved the file again.
  if (text.starts_with('"')) {
    unquoted_ = text;
    std::erase(unquoted_, '"');
    text = trim(unquoted_);
  }
  if (separator_ == 0 && !sawHuman_) separator_ = csvSeparatorOf(text);
  if (separator_ != 0 && contains(text, {&separator_, 1})) return readCsvLine(text, separator_);
  StatLine line = readHumanLine(text);
  sawHuman_ = sawHuman_ || line.kind == Kind::Heading;
  return line;
}

void Assembler::addRow(StatLine&& line, size_t number) {
  CountRow& row = line.row;
  const bool continues = row.event.empty() && std::isnan(line.time);
  if (!continues && line.time != block_.time && !(std::isnan(line.time) && std::isnan(block_.time))) {
    flush();
    block_.seconds = line.time - (line.time > block_.time ? block_.time : 0);
    block_.time = line.time;
    block_.isSummary = std::isnan(line.time);
  }
  // A mail that compares two runs may quote no heading.
  if (afterProse_ && !block_.rows.empty() && std::isnan(block_.time) && isSameRow(row, block_.rows[0]))
    flush();
  if (row.event.empty() && !block_.rows.empty()) {
    if (row.scope.empty()) row.scope = block_.rows.back().scope;
    // The running share moves down to the last metric, and still describes the event above.
    for (auto above = block_.rows.rbegin();
         row.running != 1 && above != block_.rows.rend() && above->running == 1; ++above) {
      above->running = row.running;
      if (!above->event.empty()) break;
    }
  }
  if (row.event.starts_with("pmetric_")) {
    const size_t end = std::min(row.event.find_first_not_of("0123456789", 8), row.event.size());
    const size_t index = parseInteger(row.event.substr(8, end - 8)).value_or(SIZE_MAX);
    if (index < names_.size()) row.event = withModifiers(names_[index], row.event.substr(end));
  }
  row.line = number;
  if (block_.rows.size() == mostRowsInBlock)
    throw Refusal("the recording has more than 2,000,000 rows in one run or interval");
  block_.rows.push_back(std::move(row));
}

}  // namespace pmetric

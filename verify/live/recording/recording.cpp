#include "verify/live/recording/recording.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "grammar/finding.hpp"
#include "grammar/text.hpp"
#include "verify/live/recording/stat_line.hpp"

namespace pmetric {
namespace {

using Kind = StatLine::Kind;
constexpr int formatVersion = 1;
constexpr size_t mostRowsInBlock = 2'000'000;

/// Gathers rows into blocks, and mends what a mailer has wrapped.
class Assembler {
 public:
  Assembler(const BlockSink& sink, const RecordingHeader& header) : sink_(sink), header_(header) {}

  Kind add(std::string_view text, size_t number) {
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
    return kind;
  }

  void flush() {
    if (!block_.rows.empty()) sink_(block_);
    block_.rows.clear();
    block_.seconds = NAN;
  }

 private:
  StatLine parse(std::string_view text) {
    if (text.starts_with('{')) return readJsonLine(text);
    if (separator_ == 0 && !sawHuman_) separator_ = csvSeparatorOf(text);
    if (separator_ != 0 && contains(text, {&separator_, 1})) return readCsvLine(text, separator_);
    StatLine line = readHumanLine(text);
    sawHuman_ = sawHuman_ || line.kind == Kind::Heading;
    return line;
  }

  void addRow(StatLine&& line, size_t number) {
    CountRow& row = line.row;
    const bool continues = row.event.empty() && std::isnan(line.time);
    if (!continues && line.time != block_.time && !(std::isnan(line.time) && std::isnan(block_.time))) {
      flush();
      block_.seconds = line.time - (line.time > block_.time ? block_.time : 0);
      block_.time = line.time;
    }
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
      if (index < header_.names.size()) row.event = header_.names[index];
    }
    row.line = number;
    if (block_.rows.size() == mostRowsInBlock)
      throw Refusal("the recording has more than 2,000,000 rows in one run or interval");
    block_.rows.push_back(std::move(row));
  }

  const BlockSink& sink_;
  const RecordingHeader& header_;
  Block block_;
  char separator_ = 0;
  bool sawHuman_ = false;
  std::string cut_;
  bool cutWasRow_ = false;
};

}  // namespace

std::string RecordingHeader::text() const {
  const nlohmann::ordered_json object{{"pmetric-recording", formatVersion},
                                      {"cpuid", cpuid},
                                      {"built-in-workload", builtInWorkload},
                                      {"names", names},
                                      {"literals", literals}};
  return object.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string savedRows(const Block& block) {
  using State = CountRow::State;
  std::string text;
  for (const CountRow& row : block.rows) {
    std::string why = row.why;
    std::erase_if(why, [](char c) { return c == '"' || c == '\\' || c == '\n'; });
    const std::string count =
        row.state == State::Counted
            ? fmt::format("{:.{}f}", row.count, row.count == std::floor(row.count) ? 0 : 2)
        : row.state == State::NotCounted ? "<not counted>"
                                         : "<not supported>";
    text += fmt::format(
        R"({{{}"counter-value": "{}", "unit": "{}", "event": "{}", "pcnt-running": {:.6f}, "group": {}, "instances": {}{}}})"
        "\n",
        std::isnan(block.time) ? "" : fmt::format(R"("interval": {:.9f}, )", block.time), count, row.unit,
        row.event, 100 * row.running, row.group, row.instances,
        why.empty() ? ""
                    : fmt::format(R"(, "{}": "{}")", row.state == State::Withheld ? "withheld" : "why", why));
  }
  return text;
}

RecordingReader::RecordingReader(std::istream& in, std::string shownAs)
    : in_(in), shownAs_(std::move(shownAs)), buffer_(maxRecordingLine) {
  while ((held_ = nextLine()) && line_.empty()) {
  }
  if (held_ && line_.starts_with(R"({"pmetric-recording")")) readHeader();
}

void RecordingReader::readHeader() {
  held_ = false;
  try {
    const auto object = nlohmann::json::parse(line_);
    if (object.at("pmetric-recording") != formatVersion)
      throw Refusal(fmt::format("{} is not a recording of version {}; a later pmetric made it", shownAs_,
                                formatVersion));
    header = {object.at("cpuid"), object.at("literals"), object.at("built-in-workload"), object.at("names")};
  } catch (const nlohmann::json::exception&) {
    throw Refusal(fmt::format("{}:{}: the header of the recording is damaged", shownAs_, number_));
  }
}

bool RecordingReader::nextLine() {
  size_t size = 0;
  // A raw mail ends a line that goes on with '='.
  do {
    size -= size > 0 ? 1 : 0;
    ++number_;
    in_.getline(buffer_.data() + size, static_cast<std::streamsize>(buffer_.size() - size));
    if (in_.bad()) throw Refusal(fmt::format("cannot read {}", shownAs_));
    if (in_.fail() && !in_.eof())
      throw Refusal(fmt::format("{}:{}: the line is longer than 1 MiB", shownAs_, number_));
    if (in_.gcount() == 0 && size == 0) return false;
    size += in_.gcount() - (in_.eof() ? 0 : 1);
    size -= size > 0 && buffer_[size - 1] == '\r' ? 1 : 0;
  } while (size > 1 && buffer_[size - 1] == '=' && buffer_[size - 2] != '=' && !in_.eof());
  line_ = {buffer_.data(), size};
  for (size_t at = line_.find("=3D"); at != std::string_view::npos; at = line_.find("=3D", at + 1)) {
    std::copy(buffer_.data() + at + 3, buffer_.data() + line_.size(), buffer_.data() + at + 1);
    line_.remove_suffix(2);
  }
  if (line_.starts_with("\xef\xbb\xbf")) line_.remove_prefix(3);
  line_ = trim(line_.substr(std::min(line_.find_first_not_of("> \t"), line_.size())));
  if (line_.starts_with("^C")) line_ = trim(line_.substr(2));
  return true;
}

void RecordingReader::read(const BlockSink& sink) {
  Assembler assembler(sink, header);
  for (; held_ || nextLine(); held_ = false) {
    if (line_.empty()) continue;
    const Kind kind = assembler.add(line_, number_);
    metricOnly = metricOnly || (kind == Kind::Other && !contains(line_, "#") &&
                                (contains(line_, "%  ") || contains(line_, "/s  ")));
    if (kind == Kind::Unreadable && ++unreadableLines <= 10)
      unreadable.push_back({number_, clip(line_, 300)});
  }
  assembler.flush();
}

}  // namespace pmetric

#include "verify/live/recording/recording.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "grammar/finding.hpp"
#include "grammar/text.hpp"
#include "verify/live/recording/assembler.hpp"

namespace pmetric {
namespace {

using Kind = StatLine::Kind;
constexpr int formatVersion = 1;

std::string lineOf(const nlohmann::ordered_json& object) {
  return object.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string RecordingHeader::text() const {
  return lineOf({{"pmetric-recording", formatVersion},
                 {"cpuid", cpuid},
                 {"built-in-workload", builtInWorkload},
                 {"names", names},
                 {"literals", literals}});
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
        R"({{{}"counter-value": "{}", "unit": "{}", "event": "{}", "pcnt-running": {:.6f}, "group": {}, "instances": {}, "pass": {}{}}})"
        "\n",
        std::isnan(block.time) ? "" : fmt::format(R"("interval": {:.9f}, )", block.time), count, row.unit,
        row.event, 100 * row.running, row.group, row.instances, row.pass,
        why.empty() ? ""
                    : fmt::format(R"(, "{}": "{}")", row.state == State::Withheld ? "withheld" : "why", why));
  }
  return text;
}

std::string savedOutcome(const RunOutcome& outcome) {
  return lineOf({{"pmetric-outcome", formatVersion},
                 {"failure", outcome.failure},
                 {"interrupted", outcome.interrupted},
                 {"user-only", outcome.userOnly},
                 {"listed-latency", outcome.usesListedLatency}}) +
         '\n';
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

void RecordingReader::readOutcome() {
  try {
    const auto object = nlohmann::json::parse(line_);
    outcome = {object.at("failure"), object.at("interrupted"), object.at("user-only"),
               object.at("listed-latency")};
  } catch (const nlohmann::json::exception&) {
    throw Refusal(fmt::format("{}:{}: the last line of the recording is damaged", shownAs_, number_));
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
  replaceInLine("=3D", '=');
  replaceInLine("\u00a0", ' ');
  if (line_.starts_with("\xef\xbb\xbf")) line_.remove_prefix(3);
  line_ = trim(line_.substr(std::min(line_.find_first_not_of("> \t"), line_.size())));
  if (line_.starts_with("^C")) line_ = trim(line_.substr(2));
  return true;
}

void RecordingReader::replaceInLine(std::string_view escape, char plain) {
  size_t kept = line_.find(escape);
  if (kept == std::string_view::npos) return;
  for (size_t at = kept; at < line_.size(); ++kept) {
    const bool isEscape = line_.substr(at).starts_with(escape);
    buffer_[kept] = isEscape ? plain : line_[at];
    at += isEscape ? escape.size() : 1;
  }
  line_ = line_.substr(0, kept);
}

void RecordingReader::read(const BlockSink& sink) {
  Assembler assembler(sink, header.names);
  for (; held_ || nextLine(); held_ = false) {
    const bool isOutcome = line_.starts_with(R"({"pmetric-outcome")");
    if (isOutcome) readOutcome();
    if (isOutcome || line_.empty()) continue;
    const Kind kind = assembler.add(line_, number_);
    metricOnly = metricOnly || (kind == Kind::Other && !contains(line_, "#") &&
                                (contains(line_, "%  ") || contains(line_, "/s  ")));
    if (kind == Kind::Unreadable && ++unreadableLines <= 10)
      unreadable.push_back({number_, clip(line_, 300)});
  }
  assembler.flush();
}

}  // namespace pmetric

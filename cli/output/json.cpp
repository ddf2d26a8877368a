#include "cli/output/json.hpp"

#include <fmt/compile.h>

#include <array>
#include <cmath>

#include "arch/json_file.hpp"

namespace pmetric {

JsonWriter& JsonWriter::member(std::string_view key, std::string_view text) {
  name(key).quote(text);
  return *this;
}

JsonWriter& JsonWriter::member(std::string_view key, double number) {
  if (!std::isfinite(number)) return member(key, std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf");
  std::array<char, 32> digits{};
  name(key).pending_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number));
  return *this;
}

JsonWriter& JsonWriter::flag(std::string_view key, bool value) {
  name(key).pending_ += value ? "true" : "false";
  return *this;
}

JsonWriter& JsonWriter::name(std::string_view key) {
  separate(depth_ == 1).quote(key);
  pending_ += ": ";
  return *this;
}

JsonWriter& JsonWriter::separate(bool onNewLine) {
  if (!first_) pending_ += onNewLine ? "," : ", ";
  if (onNewLine) pending_.append("\n").append(2 * depth_, ' ');
  first_ = false;
  return *this;
}

void JsonWriter::quote(std::string_view text) {
  pending_ += '"';
  pending_ += escapeJson(text);
  pending_ += '"';
}

void JsonWriter::open(char bracket) {
  pending_ += bracket;
  ++depth_;
  first_ = true;
}

JsonWriter& JsonWriter::close(char bracket) {
  pending_ += bracket;
  if (--depth_ <= 2) {
    out_ << pending_;
    pending_.clear();
  }
  first_ = false;
  return *this;
}

namespace {

void writePlace(JsonWriter& json, const Location& where) {
  const Position position = where.position();
  json.member("file", where.file->path()).count("line", position.line).count("column", position.column);
}

}  // namespace

void writeFindings(JsonWriter& json, std::span<const Finding> findings) {
  json.array("findings", findings, [](JsonWriter& out, const Finding& finding) {
    out.member("rule", finding.rule)
        .member("severity", nameOf(finding.severity))
        .member("message", finding.message);
    writePlace(out, finding.where);
    out.member("cpu", finding.cpu)
        .member("name", finding.name)
        .member("pmu", finding.pmu)
        .member("advice", finding.advice);
    if (!finding.evidence.empty()) out.member("evidence", finding.evidence);
    if (finding.related)
      out.object("related", [&](JsonWriter& place) { writePlace(place, *finding.related); });
    out.flag("fixable", finding.fix.has_value());
  });
}

}  // namespace pmetric

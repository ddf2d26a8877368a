#include "arch/json_file.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

namespace pmetric {
namespace {

using testing::HasSubstr;

JsonFile fileOf(const std::string& text) {
  return {"/f.json", "f.json", text};
}

std::string errorOf(const std::string& text) {
  const JsonFile file = fileOf(text);
  if (!file.error) return "none";
  const Position at = file.source.position(file.error->span.begin);
  return fmt::format("{}:{} {}", at.line, at.column, file.error->advice);
}

TEST(JsonFile, MapsDecodedOffsetsBackThroughEscapes) {
  const JsonFile file = fileOf(R"([{"MetricExpr": "a\\-b \u00e9\ud83d\ude00 é + typo"}])");
  const Field& field = file.entries.at(0).fields[0];
  const auto typed = [&](std::string_view part) {
    return field.where(field.text.substr(field.text.find(part), part.size())).span.of(file.source.text());
  };
  EXPECT_EQ(typed("a\\-b"), R"(a\\-b)");
  EXPECT_EQ(typed("😀"), R"(\ud83d\ude00)");
  EXPECT_EQ(typed("typo"), "typo");
  EXPECT_EQ(field.where(field.text.substr(field.text.find("typo"))).position().column, 47);
}

TEST(JsonFile, KeepsRepeatedKeysAndOtherTypes) {
  const JsonFile file =
      fileOf(R"([{"UMask": -1.5e3 , "Unit": {"UMask": "x"}, "UMask": "2", "PEBS":true}, 3])");
  const Entry& entry = file.entries.at(0);
  ASSERT_EQ(entry.fields.size(), 4);
  EXPECT_EQ(entry.fields[0].text, "-1.5e3");
  EXPECT_EQ(entry.fields[1].type, JsonType::Object);
  EXPECT_EQ(entry.fields[3].text, "true");
  EXPECT_EQ(entry.text(Key::UMask), "2");
  EXPECT_EQ(file.strays.at(0).span.of(file.source.text()), "3");
}

TEST(JsonFile, SaysWhereAndWhyItIsInvalid) {
  EXPECT_EQ(errorOf("[{\"a\": \"b\"\r\n   \"c\": \"d\"}]"), "2:4 add the missing ',' before this");
  EXPECT_EQ(errorOf("[{\"a\": \"b\"},\n]"), "2:1 remove the ',' before this");
  EXPECT_EQ(errorOf("[\n// Caches\n]"), "2:1 remove the comment, as JSON has none");
  EXPECT_EQ(errorOf(R"([{"a": "x\-y"}])"), "1:11 a backslash is written twice in JSON");
  EXPECT_THAT(errorOf("[{\"a\": \"caf\xe9 \"}]"), HasSubstr("UTF-8"));
  EXPECT_THAT(errorOf(std::string("\xff\xfe[\0]\0", 6)), HasSubstr("UTF-8"));
  EXPECT_NE(errorOf(std::string("[]\0x", 4)), "none");
  EXPECT_NE(errorOf(""), "none");
  EXPECT_NE(errorOf(std::string(500'000, '[')), "none");
}

TEST(Property, SkippingBytesNeverChangesWhatTheParserDecides) {
  const std::string sound = "[\n  {\"MetricName\": \"a long enough name\", \"MetricExpr\": \"x\\\\-y \\\" "
                            "é\",\n\t\"n\": [1, true]}\n]";
  const std::string noise = "\"\\,:{}[] \n\t\x01\xc3\x7f"
                            "e1";
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text = sound;
    for (size_t edits = 1 + random() % 2; edits > 0; --edits)
      text.replace(random() % text.size(), random() % 2, random() % 2, noise[random() % noise.size()]);
    const JsonFile file = fileOf(text);
    ASSERT_EQ(!file.error, nlohmann::json::accept(text)) << text;
    if (file.entries.empty() || file.entries[0].text(Key::MetricExpr).empty()) continue;
    ASSERT_EQ(file.entries[0].text(Key::MetricExpr),
              nlohmann::json::parse(text)[0]["MetricExpr"].get<std::string>());
  }
}

}  // namespace
}  // namespace pmetric

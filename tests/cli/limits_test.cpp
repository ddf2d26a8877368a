#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.hpp"

namespace pmetric::test {
namespace {

using testing::HasSubstr;

std::string repeated(std::string_view text, size_t times) {
  return fmt::format("{}", fmt::join(std::vector(times, text), ""));
}

void expectRefusal(const Outcome& outcome, const std::string& reason) {
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr(reason));
}

TEST(Limits, DottedKeysCannotOverflowTheStack) {
  const Workspace work(toy({metric("m", "a")}));
  work.write({{"pmetric.toml", "\n" + repeated("a.", 200'000) + "a = 1\n"}});
  expectRefusal(work.run({"lint"}), "pmetric.toml:2:1: the line has more than 1000 dots");
  work.write({{"pmetric.toml", repeated(repeated("a.", 900) + "a = [\n{", 100)}});
  expectRefusal(work.run({"lint"}), "nested");
}

TEST(Limits, AnEntryHasAtMostAThousandKeys) {
  const auto withKeys = [](size_t keys) {
    return Workspace(toy({"{" + repeated(R"("MetricName": "m", )", keys - 1) + R"("MetricExpr": "a"})"}))
        .run({"lint"});
  };
  EXPECT_EQ(withKeys(1000).err, "");
  expectRefusal(withKeys(1001), "metrics.json:2:1: the entry has more than 1000 keys");
}

TEST(Limits, ANameHasAtMostTwoHundredDefinitions) {
  EXPECT_EQ(Workspace(toy(std::vector(200, metric("m", "a")))).run({"lint"}).err, "");
  expectRefusal(Workspace(toy(std::vector(201, metric("m", "a")))).run({"lint"}),
                "metrics.json:202:36: 'm' is defined more than 200 times");
}

TEST(Limits, ALongChainIsPlannedOnlyInPart) {
  std::vector<std::string> chain{metric("m0", "a")};
  for (int link = 1; link < 2100; ++link)
    chain.push_back(metric(fmt::format("m{}", link), fmt::format("m{} + b", link - 1)));
  const Workspace work(toy(chain));
  expectRefusal(work.run({"plan"}), "take fewer at a time, with -M");
  expectRefusal(work.run({"live", "--script"}), "take fewer at a time, with -M");
  EXPECT_THAT(work.run({"plan", "-M", "m2099"}).out, HasSubstr("2 counters in 1 group"));
}

TEST(Limits, ManyGroupsArePlannedInBatchesWithNoneLost) {
  std::vector<std::string> entries;
  for (int number = 0; number < 600; ++number) {
    entries.push_back(metric(fmt::format("m{}", number), fmt::format(R"(cpu@event\={}@ / cpu@event\={}@)",
                                                                     2 * number + 1, 2 * number + 2)));
  }
  const auto plan = nlohmann::json::parse(Workspace(toy(entries)).run({"plan", "--format", "json"}).out);
  ASSERT_EQ(plan["groups"].size(), 600);
  for (const auto& group : plan["groups"]) EXPECT_EQ(group["metrics"].size(), 1);
}

TEST(Limits, CountsThatAreTiedToTooManyFactsAreUnknown) {
  std::vector<std::string> entries;
  for (int mask = 1; mask <= 60; ++mask)
    entries.push_back(metric(fmt::format("m{}", mask), fmt::format(R"(cpu@a\,cmask\={}@ / b)", mask)));
  const Workspace work(toy(entries));
  const Outcome outcome = work.run({"verify", "-M", "m30", "--fail-on", "unknown"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("tied to more than 500 facts"));
}

TEST(Limits, ColumnsAreRightFarIntoOneLine) {
  const Workspace work(toy({metric("m", "a")}));
  work.write({{"x86/toy/metrics.json", "[\n{\"BriefDescription\": \"" + repeated("é", 9000) +
                                           R"(", "MetricName": "m", "MetricExpr": "typo"}])"}});
  EXPECT_THAT(work.run({"lint"}).out, HasSubstr("metrics.json:2:9060: error: unknown event 'typo'"));
}

TEST(Limits, RepeatsInAPatternCannotFillTheMemory) {
  const auto lintWith = [](const std::string& pattern) {
    return Workspace(toy({metric("m", "a")}, pattern)).run({"lint"});
  };
  for (const std::string& tail :
       {repeated("+", 40), repeated("(^|$)", 100), std::string("(^|$){100}"), std::string(R"((.*)\1)")})
    EXPECT_THAT(lintWith("GenuineIntel-6-8F" + tail).out, HasSubstr("its length times its repeats")) << tail;
  EXPECT_EQ(lintWith("^GenuineIntel-6+-(8F|[[:xdigit:]]{2})$").status, 0);
}

TEST(Limits, AWorkbookThatUnpacksToTooMuchIsRefused) {
  const Workspace work(toy({metric("m", "a / b")}));
  work.run({"convert", "export", "x86/toy", "-o", "m.xlsx"});
  work.editWorkbook("m.xlsx", R"(s/<row r="2"/<row r="400000000"/)");
  expectRefusal(work.run({"lint", "m.xlsx"}), "unpacks to more than 256 MiB");
}

}  // namespace
}  // namespace pmetric::test

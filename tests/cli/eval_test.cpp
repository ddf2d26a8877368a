#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/random_formula.hpp"
#include "tests/support/workspace.hpp"

namespace pmetric::test {
namespace {

using Json = nlohmann::json;

double numberIn(const Json& value) {
  return value.is_string() ? std::stod(value.get<std::string>()) : value.get<double>();
}

TEST(Eval, PrintsTheValueOrTheFault) {
  EXPECT_EQ(runIn("/", {"eval", "--set", "cpu@a\\,cmask\\=1@=6", "--set", "#SMT_on=1", "--",
                        "-cpu@a\\,cmask\\=1@ / 4 * #smt_on"})
                .out,
            "-1.5\n");
  EXPECT_EQ(runIn("/", {"eval", "unset + 1"}).out, "nan\n");
  EXPECT_EQ(runIn("/", {"eval", "#smt_on"}).status, 1);
  EXPECT_EQ(runIn("/", {"eval", "--set", "a=seven", "a"}).status, 2);
  const Outcome dropped = runIn("/", {"eval", "a >= 1"});
  EXPECT_EQ(dropped.status, 1);
  EXPECT_THAT(dropped.out, testing::StartsWith("<formula>:1:3: error: perf has no '>='"));
}

void expectAsPerf(const Json& vector, const char* perf, const Json& result) {
  std::vector<std::string> arguments{"eval", "--format=json", "--perf", perf,
                                     fmt::format("--set=?={}", vector.value("runtime", 0))};
  for (const char* group : {"values", "literals"}) {
    for (const auto& [name, value] : vector[group].items())
      arguments.push_back(fmt::format("--set={}={}", name, numberIn(value)));
  }
  const Json counts = vector.value("source_counts", Json::object());
  for (const auto& [name, value] : counts.items())
    arguments.push_back(fmt::format("--set=source_count({})={}", name, numberIn(value)));
  if (vector.contains("cpuid")) arguments.push_back("--cpuid=" + vector["cpuid"].get<std::string>());
  arguments.insert(arguments.end(), {"--", vector["expr"]});
  const Outcome outcome = runIn("/", arguments);
  SCOPED_TRACE(fmt::format("perf {}: {}\n{}", perf, vector.dump(), outcome.out));
  if (vector["dropped"] == true || result == "error") {
    EXPECT_EQ(outcome.status, 1);
    return;
  }
  ASSERT_EQ(outcome.status, 0);
  const Json report = Json::parse(outcome.out);
  EXPECT_TRUE(sameValue(numberIn(report["value"]), numberIn(result)));
  EXPECT_TRUE(perf == std::string("6.1") || report["events"] == vector["ids"]);
}

TEST(Eval, AgreesWithPerfsOwnParsers) {
  REQUIRE_SHARED_DATA();
  const std::string lines = readFile(sharedData() / "expr-vectors.jsonl");
  for (const std::string_view line : split(trim(lines), '\n')) {
    const Json vector = Json::parse(line);
    expectAsPerf(vector, "6.12", vector["result"]);
    if (vector["topic"] != "literal")
      expectAsPerf(vector, "6.1", vector.value("result_6_1", vector["result"]));
  }
}

}  // namespace
}  // namespace pmetric::test

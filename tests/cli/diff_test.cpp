#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/repository.hpp"

namespace pmetric::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Files states(const Files& before, const Files& after) {
  Files files;
  for (const auto& [name, text] : before) files["old/" + name] = text;
  for (const auto& [name, text] : after) files["new/" + name] = text;
  return files;
}

std::vector<std::string> changesOf(const Outcome& outcome) {
  std::vector<std::string> labels;
  const json report = json::parse(outcome.out);
  for (const json& change : report["changes"])
    labels.push_back(change["change"].get<std::string>() + " " + change["metric"].get<std::string>());
  return labels;
}

std::vector<std::string> changes(const Files& before, const Files& after) {
  return changesOf(Workspace(states(before, after)).run({"diff", "old", "new", "--format", "json"}));
}

std::string text(const Files& before, const Files& after, const std::string& format = "text") {
  return Workspace(states(before, after)).run({"diff", "old", "new", "--format", format}).out;
}

TEST(Diff, AThresholdChangesWithTheScaleOfAMetricThatItNames) {
  const std::string user = metric("user", "c / d", {{"MetricThreshold", "user > 1 & share > 0.1"}});
  EXPECT_THAT(changes(toy({metric("share", "a / b", {{"ScaleUnit", "100%"}}), user}),
                      toy({metric("share", "100 * a / b", {{"ScaleUnit", "1%"}}), user})),
              ElementsAre("rewritten share", "rewritten user"));
}

TEST(Diff, RemovingAnEventChangesWhatProbesForIt) {
  const std::string probing = metric("m", "e if has_event(e) else b");
  EXPECT_THAT(changes(toy({event("e", "0x9"), probing}), toy({probing})), ElementsAre("changed m"));
  EXPECT_THAT(changes(toy({probing}), toy({probing})), IsEmpty());
}

TEST(Diff, NamesEachKindOfChange) {
  EXPECT_THAT(changes(toy({metric("same", "a"), metric("gone", "b"), metric("was", "c / d"),
                           metric("style", "100 * a / b", {{"ScaleUnit", "1%"}}), metric("value", "a / c")}),
                      toy({metric("same", "a"), metric("fresh", "d"), metric("is", "2 * c / (d + d)"),
                           metric("style", "a / b", {{"ScaleUnit", "100%"}}), metric("value", "a / d")})),
              ElementsAre("changed value", "removed gone", "added fresh", "renamed is", "rewritten style"));
}

TEST(Diff, ASmallDifferenceIsAChange) {
  for (const char* now :
       {"a / b * 1.0000001", "d_ratio(a, b)", "a / b if #SMT_on else a / c", "min(a / b, 1e9)"})
    EXPECT_THAT(changes(toy({metric("m", "a / b")}), toy({metric("m", now)})), ElementsAre("changed m"))
        << now;
}

TEST(Diff, AWitnessGivesBothValues) {
  const json change =
      json::parse(text(toy({metric("m", "a + b")}), toy({metric("m", "a + 2 * b")}), "json"))["changes"][0];
  EXPECT_GT(change["witness"]["b"], 0);
  EXPECT_THAT(text(toy({metric("m", "a")}), toy({metric("m", "2 * a")})),
              HasSubstr("1 before and 2 now, with a = 1"));
}

TEST(Diff, AnInnerMetricIsShownOnceWithWhatItReaches) {
  const auto with = [](const char* inner) {
    return toy({metric("inner", inner), metric("one", "inner / c"), metric("two", "one / d")});
  };
  EXPECT_THAT(changes(with("a"), with("b")), ElementsAre("changed inner", "changed one", "changed two"));
  EXPECT_THAT(text(with("a"), with("b")), HasSubstr("reaches 2 metrics: one, two"));
}

TEST(Diff, EventsCountByEncoding) {
  const auto with = [](const std::string& name, const char* code) {
    return toy({event(name, code), metric("m", name + " / a")});
  };
  EXPECT_THAT(text(with("e", "0x10"), with("e", "0x11")),
              HasSubstr("the encoding of e, event=0x10 before and event=0x11 now"));
  EXPECT_THAT(changes(with("e", "0x10"), with("renamed", "0x10")), ElementsAre("rewritten m"));
  EXPECT_THAT(changes(with("e", "0x10"), with("e", "16")), IsEmpty());
}

TEST(Diff, ShowsThresholdsUnitsGroupsAndEvents) {
  const std::string shown =
      text(toy({metric("m", "a / b",
                       {{"MetricThreshold", "m > 1"}, {"ScaleUnit", "1x"}, {"MetricGroup", "G;H"}})}),
           toy({metric("m", "a / c",
                       {{"MetricThreshold", "m > 2"}, {"ScaleUnit", "1y"}, {"MetricGroup", "G;I"}})}));
  for (const char* line : {"threshold: m > 1 before, m > 2 now", "unit: 1x before, 1y now",
                           "groups: drops H, adds I", "events: drops b, adds c"})
    EXPECT_THAT(shown, HasSubstr(line));
}

TEST(Diff, MarkdownKeepsNamesText) {
  EXPECT_THAT(text(toy({}), toy({metric("a`<b>", "a")}), "markdown"), HasSubstr("- **added** `` a`<b> ``"));
}

TEST(Diff, TakesRevisionsFilesAndCpus) {
  Files files = toy({metric("m", "a / b")});
  files["x86/mapfile.csv"] += "GenuineIntel-6-55,v1,twin,core\n";
  files["x86/twin/events.json"] = files["x86/toy/events.json"];
  files["x86/twin/metrics.json"] = array({metric("m", "a / c")});
  const GitWorkspace work(files);
  const auto between = [&](std::vector<std::string> sides) {
    sides.insert(sides.begin(), {"diff", "--format", "json"});
    return changesOf(work.run(sides));
  };
  EXPECT_THAT(between({"toy", "twin"}), ElementsAre("changed m"));
  EXPECT_THAT(between({"x86/toy/metrics.json", "x86/twin/metrics.json"}), ElementsAre("changed m"));
  EXPECT_THAT(between({"HEAD"}), IsEmpty());
  work.write({{"x86/toy/metrics.json", array({metric("m", "a / b"), metric("n", "c")})}});
  EXPECT_THAT(between({"HEAD"}), ElementsAre("added n"));
  work.git("commit -qam second");
  EXPECT_THAT(between({"HEAD", "HEAD~1"}), ElementsAre("removed n"));
  EXPECT_EQ(work.run({"diff", "HEAD~1", "HEAD"}).status, 0) << "an addition changes no number";
  EXPECT_EQ(work.run({"diff", "HEAD", "HEAD~1"}).status, 1);
  EXPECT_EQ(work.run({"diff", "nowhere", "HEAD"}).status, 2);
}

TEST(Diff, ABrokenFileIsNotTakenForRemovedMetrics) {
  Files broken = toy({});
  broken["x86/toy/metrics.json"] = "[{";
  EXPECT_EQ(Workspace(states(toy({metric("m", "a")}), broken)).run({"diff", "old", "new"}).status, 2);
}

}  // namespace
}  // namespace pmetric::test

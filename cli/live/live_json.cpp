#include "cli/live/live_json.hpp"

#include "arch/pmu_name.hpp"

namespace pmetric {
namespace {

void writeValue(JsonWriter& json, const LiveValue& value) {
  const Metric& metric = *value.wiring.metric;
  json.member("metric", value.wiring.name)
      .member("pmu", shownPmu(metric.pmu))
      .member("value", value.value)
      .member("unit", metric.scale.label);
  if (!std::isnan(value.time)) json.member("time", value.time);
  if (!value.wiring.scope.empty()) json.member("scope", value.wiring.scope);
  if (value.isPrinted) json.flag("recomputed", false);
}

void writeOutcomes(JsonWriter& json, const Judge& judge, const Report& report) {
  writeFindings(json, report.findings);
  json.array("metrics", judge.tallies, [](JsonWriter& out, const Tally& tally) {
    out.member("metric", tally.name)
        .member("pmu", shownPmu(tally.metric->pmu))
        .member("outcome", nameOf(tally.outcome));
    if (tally.outcome != Judgement::Passed) out.member("reason", tally.reason);
  });
  json.object("summary", [&](JsonWriter& out) {
    for (const auto& [key, outcome] : {std::pair("passed", Judgement::Passed),
                                       {"failed", Judgement::Failed},
                                       {"inconclusive", Judgement::Inconclusive},
                                       {"not_measured", Judgement::NotMeasured}})
      out.count(key, std::ranges::count(judge.tallies, outcome, &Tally::outcome));
    out.strings("not_checked", report.notChecked).strings("remarks", report.remarks);
  });
}

}  // namespace

LiveJson::LiveJson(const std::vector<Path>& paths, std::ostream& standardOutput) {
  for (const Path& path : paths) {
    std::ostream& out = path.empty() ? standardOutput : files_.emplace_back(path, path).second;
    if (!out) throw Refusal("cannot write " + path.string());
    writers_.emplace_back(out).beginArray("values");
  }
}

LiveJson::~LiveJson() {
  // Counting was refused, and what has been written must still be JSON.
  for (JsonWriter& json : writers_) json.endArray();
}

void LiveJson::add(const LiveValue& value) {
  for (JsonWriter& json : writers_) json.item([&](JsonWriter& item) { writeValue(item, value); });
}

void LiveJson::finish(const Judge& judge, const Report& report) {
  for (JsonWriter& json : writers_) writeOutcomes(json.endArray(), judge, report);
  writers_.clear();
  for (auto& [path, file] : files_) {
    if (!file.flush()) throw Refusal("cannot write " + path.string());
  }
}

}  // namespace pmetric

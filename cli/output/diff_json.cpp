#include "arch/pmu_name.hpp"
#include "cli/output/diff_formats.hpp"
#include "cli/output/json.hpp"

namespace pmetric {
namespace {

using Kind = MetricChange::Kind;

void writeChange(JsonWriter& json, const MetricChange& change) {
  const Metric& metric = change.metric();
  const Comparison& comparison = change.comparison;
  json.member("cpu", change.cpu)
      .member("pmu", shownPmu(metric.pmu))
      .member("metric", metric.name)
      .member("change", nameOf(change.kind));
  if (change.kind == Kind::Renamed) json.member("old_name", change.before->name);
  // A name whose encoding changed is two counters, and has the new one's count here.
  std::map<std::string, double> counts(comparison.secondCounts.begin(), comparison.secondCounts.end());
  counts.insert(comparison.firstCounts.begin(), comparison.firstCounts.end());
  writeWitness(json, "witness", counts);
  if (comparison.kind == Comparison::Kind::Different) {
    writeWitness(json, "old_witness", comparison.firstCounts);
    json.member("old_value", comparison.first).member("new_value", comparison.second);
  }
  if (!comparison.reason.empty()) json.member("reason", comparison.reason);
  if (!change.causes.empty()) json.strings("causes", change.causes);
  for (const MetricChange::Aspect& aspect : change.aspects) {
    json.object(aspect.name,
                [&](JsonWriter& out) { out.member("old", aspect.before).member("new", aspect.after); });
  }
}

}  // namespace

void writeDiffJson(std::ostream& out, const Diff& diff) {
  JsonWriter json(out);
  writeFindings(json, {});
  json.array("changes", diff.changes, writeChange);
  json.object("summary", [&](JsonWriter& summary) {
    for (const Kind kind : MetricChange::kinds)
      summary.count(nameOf(kind), std::ranges::count(diff.changes, kind, &MetricChange::kind));
    summary.count("unchanged", diff.unchanged).count("not_compared", diff.notCompared);
  });
}

}  // namespace pmetric

#include "cli/output/json.hpp"
#include "cli/show/explanation.hpp"

namespace pmetric {

void writeExplanationsJson(std::ostream& out, const std::vector<Explanation>& all) {
  JsonWriter(out).array("metrics", all, [](JsonWriter& json, const Explanation& one) {
    const Metric& metric = *one.metric;
    json.member("cpu", one.cpu->name)
        .member("pmu", metric.pmu)
        .member("metric", metric.name)
        .member("description", metric.description())
        .member("formula", metric.text(Key::MetricExpr))
        .member("unit", metric.text(Key::ScaleUnit))
        .member("threshold", metric.text(Key::MetricThreshold))
        .strings("groups", metric.groups)
        .strings("used_by", one.usedBy)
        .array("inner", one.inner,
               [](JsonWriter& item, const Explanation::Inner& inner) {
                 item.member("metric", inner.metric->name).count("depth", inner.depth);
               })
        .array("events", one.events,
               [](JsonWriter& item, const Explanation::Event& event) {
                 item.member("name", event.name).member("pmu", event.pmu).member("encoding", event.encoding);
               })
        .array("results", one.results, [](JsonWriter& item, const Result* result) {
          item.member("property", result->property)
              .member("verdict", nameOf(result->verdict))
              .member("detail", result->detail);
        });
  });
}

}  // namespace pmetric

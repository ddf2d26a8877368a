#include "cli/output/json.hpp"
#include "cli/output/report_formats.hpp"

namespace pmetric {

namespace {

void writeResult(JsonWriter& json, const Result& result) {
  json.member("cpu", result.cpu)
      .member("pmu", result.pmu)
      .member("metric", result.metric)
      .member("property", result.property);
  if (!result.claim.empty()) json.member("claim", result.claim);
  json.member("verdict", nameOf(result.verdict)).member("detail", result.detail);
  std::vector<std::string_view> texts;
  std::vector<std::string_view> settings;
  for (const Result::Assumption& assumption : result.assumptions) {
    texts.push_back(assumption.text);
    settings.push_back(assumption.when);
  }
  json.strings("assumptions", texts);
  if (result.verdict == Verdict::Conditional)
    json.strings("assumed_where", settings).flag("restates_claim", result.restatesClaim);
  writeWitness(json, "witness", result.witness);
  if (result.value) json.member("value", *result.value);
  if (!result.causedBy.empty()) json.member("caused_by", result.causedBy);
  if (result.facts.empty()) return;
  json.array("facts", result.facts, [](JsonWriter& out, const Result::UsedFact& fact) {
    out.member("fact", fact.text).member("origin", fact.origin);
  });
}

}  // namespace

void writeJsonReport(std::ostream& out, const Report& report) {
  JsonWriter json(out);
  writeFindings(json, report.findings);
  if (report.verified) json.array("results", report.results, writeResult);
  json.object("summary", [&](JsonWriter& summary) {
    summary.member("perf", report.perf)
        .count("cpus", report.cpus)
        .count("metrics", report.metrics)
        .count("events", report.events);
    summary.count("errors", report.count(Severity::Error)).count("warnings", report.count(Severity::Warning));
    summary.count("notes", report.count(Severity::Note)).strings("not_checked", report.notChecked);
    summary.count("old", report.old)
        .count("waived", report.waived)
        .count("baselined", report.baselined)
        .count("fixed", report.fixed)
        .strings("remarks", report.remarks);
    if (!report.verified) return;
    for (const Verdict verdict : {Verdict::Proved, Verdict::Conditional, Verdict::Refuted, Verdict::Unknown})
      summary.count(nameOf(verdict), report.count(verdict));
    summary.count("restated", report.restated());
  });
}

}  // namespace pmetric

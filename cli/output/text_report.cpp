#include <fmt/format.h>

#include "cli/output/report_formats.hpp"
#include "cli/output/text.hpp"
#include "grammar/text.hpp"

namespace pmetric {

void writeResult(std::ostream& out, const Result& result, const Palette& palette) {
  const std::string verdict = fmt::format("{:12}", nameOf(result.verdict));
  const std::string subject = result.claim.empty() ? fmt::format("{}: ", result.property) : "";
  out << "  "
      << (result.verdict == Verdict::Proved
              ? palette.good(verdict)
              : palette.of(result.verdict == Verdict::Conditional ? Severity::Note : Severity::Warning,
                           verdict))
      << printable(subject + result.detail)
      << (result.restatesClaim ? " (the condition only restates this)" : "") << '\n';
  const auto line = [&](const std::string& text) { out << std::string(16, ' ') << printable(text) << '\n'; };
  for (const Result::Assumption& assumption : result.assumptions) {
    line(fmt::format("provided {}{}{}", assumption.text, assumption.when.empty() ? "" : ", where ",
                     assumption.when));
  }
  for (const Result::UsedFact& fact : result.facts)
    line(fmt::format("given {}, from {}", fact.text, fact.origin));
  if (!result.witness.empty()) line("with " + describe(result.witness));
  if (!result.causedBy.empty() && result.causedBy != result.metric)
    line(fmt::format("because of the fault in {}", result.causedBy));
}

namespace {

void writeResults(std::ostream& out, const Report& report, const Palette& palette) {
  std::string last;
  for (const Result& result : report.results) {
    if (!report.listsResults && result.verdict != Verdict::Unknown) continue;
    const std::string heading = printable(fmt::format(
        "{}{}{}: {}{}", result.cpu, result.pmu.empty() ? "" : " ", result.pmu, result.metric, result.claim));
    if (heading != last) out << palette.bold(heading) << '\n';
    last = heading;
    writeResult(out, result, palette);
  }
  if (!last.empty()) out << '\n';
}

}  // namespace

void writeTextReport(std::ostream& out, const Report& report, const Palette& palette) {
  writeResults(out, report, palette);
  writeFindings(out, report.findings, palette);
  if (report.cpus > 0 || report.remarks.empty())
    out << fmt::format("Checked {} and {} on {}, for perf {}.\n", counted(report.metrics, "metric"),
                       counted(report.events, "event"), counted(report.cpus, "CPU"), report.perf);
  if (report.verified) {
    out << fmt::format(
        "Verdicts: {} proved, {} conditional, {} conditional on themselves, {} refuted, {} unknown.\n",
        report.count(Verdict::Proved), report.count(Verdict::Conditional) - report.restated(),
        report.restated(), report.count(Verdict::Refuted), report.count(Verdict::Unknown));
  }
  for (const std::string& what : report.notChecked) out << "Not checked: " << printable(what) << ".\n";
  for (const std::string& remark : report.remarks) out << printable(remark) << '\n';
  if (report.fixed > 0) out << fmt::format("Fixed {}.\n", counted(report.fixed, "fault"));
  if (!report.base.empty())
    out << printable(fmt::format(
               "Only what is new since {} is shown, on the CPUs that the change can affect; {} left out.",
               report.base, counted(report.old, "old finding")))
        << '\n';
  if (report.waived > 0) out << fmt::format("{} waived.\n", counted(report.waived, "finding"));
  if (!report.baseline.empty()) {
    out << fmt::format(
        "{} in {}{}.\n", counted(report.baselined, "known finding"), printable(report.baseline),
        report.stale > 0 ? fmt::format(", and {} gone that --update-baseline would prune", report.stale)
                         : "");
  }
  std::vector<std::string> totals;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    if (const size_t count = report.count(severity); count > 0)
      totals.push_back(palette.of(severity, counted(count, nameOf(severity))));
  }
  out << (totals.empty() ? palette.good("No errors or warnings") : fmt::format("{}", fmt::join(totals, ", ")))
      << ".\n";
}

}  // namespace pmetric

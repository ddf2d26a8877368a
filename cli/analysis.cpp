#include "cli/analysis.hpp"

#include <fmt/format.h>

#include <chrono>
#include <set>

#include "arch/reporter.hpp"
#include "cli/rule_catalogue.hpp"
#include "cli/settings.hpp"
#include "cli/vendor_input.hpp"
#include "grammar/print.hpp"
#include "lint/lint.hpp"
#include "verify/live/judging/rules.hpp"
#include "verify/symbolic/verify.hpp"

namespace pmetric {
namespace {

Statement fromCommandLine(const std::string& option, const std::string& text, Console& console) {
  const auto& source = console.keep(std::make_unique<SourceFile>(option, text));
  return {text, {source.get(), {0, static_cast<uint32_t>(text.size())}}, option};
}

/// Shows how far a run has come, once it has taken long enough for anyone to wonder.
std::function<void(size_t, size_t)> progressLine(Console& console) {
  if (!console.interactive) return {};
  const auto quietUntil = std::chrono::steady_clock::now() + std::chrono::milliseconds(400);
  return [&console, quietUntil](size_t done, size_t all) {
    if (std::chrono::steady_clock::now() < quietUntil) return;
    console.err << (done < all ? fmt::format("\rVerified {} of {} CPUs", done, all) : "\r\033[K")
                << std::flush;
  };
}

VerifyOptions verifyOptions(const Options& options, const Config& config, Console& console) {
  VerifyOptions wanted{.selection = Selection(options.metrics),
                       .builtInProperties = options.claims.empty(),
                       .facts = config.facts,
                       .keepsScripts = !options.dumpSmt.empty(),
                       .progress = progressLine(console)};
  std::vector<Statement> assumed;
  assumed.reserve(options.assumptions.size());
  for (const std::string& text : options.assumptions)
    assumed.push_back(fromCommandLine("--assume", text, console));
  for (const auto& [name, value] : parseSettings(options.settings)) {
    assumed.push_back(
        fromCommandLine("--set", fmt::format("{} == {}", escapeName(name), printNumber(value)), console));
  }
  for (const std::string& text : options.claims) {
    wanted.claims.push_back(fromCommandLine("--prove", text, console));
    wanted.claims.back().assumptions = assumed;
  }
  if (!options.claims.empty()) return wanted;
  wanted.facts.insert(wanted.facts.end(), assumed.begin(), assumed.end());
  wanted.claims = config.claims;
  return wanted;
}

void addVerification(Report& report, Tree& tree, const VerifyOptions& wanted, bool linted) {
  VerifyResult verified = verify(tree, wanted);
  for (const auto& [statement, reason] : verified.unbound) {
    if (statement->origin.starts_with("--"))
      throw Refusal(fmt::format("{} '{}': {}", statement->origin, clip(statement->text(), 200), reason));
    report.notChecked.push_back(fmt::format("'{}' of {}, as no CPU here has its names: {}",
                                            clip(statement->text()), statement->where.file->path(), reason));
  }
  if (verified.brokenMetrics > 0) {
    report.notChecked.push_back(fmt::format("the properties of {}, for an error in or below them{}",
                                            counted(verified.brokenMetrics, "metric"),
                                            linted ? "" : " that 'pmetric lint' shows"));
  }
  std::set<std::tuple<std::string_view, std::string, std::string, std::string>> known;
  for (const Finding& finding : report.findings) {
    if (finding.severity != Severity::Note)
      known.emplace(finding.rule, finding.cpu, finding.pmu, finding.name);
  }
  for (Finding& finding : verified.findings) {
    const auto saysTheSame = [&](std::string_view rule) {
      return known.contains({rule, finding.cpu, finding.pmu, finding.name});
    };
    if (std::ranges::none_of(split(ruleNamed(finding.rule)->coveredBy, ' '), saysTheSame))
      report.findings.push_back(std::move(finding));
  }
  report.verified = true;
  report.results = std::move(verified.results);
  report.scripts = std::move(verified.scripts);
}

}  // namespace

Tree Job::loadFrom(const FileSystem& files) const {
  LoadOptions withKernel = load;
  withKernel.kernel = config.kernel ? &*config.kernel : nullptr;
  return loadAnyFormat(files, withKernel, options);
}

bool Job::runs(const RuleInfo& rule) const {
  const std::vector<const RuleInfo*> ofVerify = verifyRules();
  if (std::ranges::find(ofVerify, &rule) != ofVerify.end()) return verifies && options.claims.empty();
  if (std::ranges::any_of(liveRules(), [&](const RuleInfo& live) { return &live == &rule; }))
    return judgesCounts;
  if (judgesCounts) return false;
  // Without the other rules, a file that cannot be read must still not pass for an empty one.
  if (!lints) return listed("invalid-json wrong-type", rule.name);
  return options.notes || rule.severity != Severity::Note || config.policy.raises(rule.name);
}

std::vector<Result> provedAbout(Loaded& loaded, const Options& options, Console& console) {
  VerifyOptions wanted = verifyOptions(options, loaded.config, console);
  wanted.claims.clear();
  wanted.jobs = loaded.options.jobs;
  return verify(loaded.tree, wanted).results;
}

Report analyse(Tree& tree, const Job& job) {
  const Options& options = job.options;
  const Selection selection(options.metrics);
  Report report{.perf = tree.perf->name, .notChecked = tree.skipped};
  for (const Cpu& cpu : tree.cpus) {
    if (!cpu.chosen) continue;
    ++report.cpus;
    report.metrics += std::ranges::count_if(cpu.metrics, [&](const Metric& metric) {
      return selection.picks(metric) && !cpu.isContext(metric.entry->where.file);
    });
    report.events += cpu.events.size();
  }
  LintResult linted = lint(
      tree, {selection, [&](const RuleInfo& rule) { return job.runs(rule); }, job.load.jobs, options.like});
  report.findings = std::move(linted.findings);
  for (const auto& [reason, count] : linted.uncheckedNames) {
    if (job.lints) report.notChecked.push_back(fmt::format("{}, as {}", counted(count, "name"), reason));
  }
  if (job.verifies) {
    VerifyOptions wanted = verifyOptions(options, job.config, *job.console);
    wanted.jobs = job.load.jobs;
    addVerification(report, tree, wanted, job.lints);
  }
  if (tree.provenance) tree.provenance->restore(tree, report.findings);
  sortFindings(report.findings);
  return report;
}

}  // namespace pmetric

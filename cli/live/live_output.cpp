#include "cli/live/live_output.hpp"

#include <fmt/format.h>

#include "arch/pmu_name.hpp"
#include "arch/quantity.hpp"
#include "arch/topdown.hpp"

namespace pmetric {
namespace {

constexpr int barWidth = 20;

/// Each node of a top-down tree after its parent, with its depth, and then the other metrics.
std::vector<std::pair<const Tally*, size_t>> inTreeOrder(const Cpu& cpu,
                                                         const std::vector<const Tally*>& tallies) {
  const TopdownTree topdown(cpu);
  std::multimap<const Metric*, const Tally*> talliesOf;
  for (const Tally* tally : tallies) talliesOf.emplace(tally->metric, tally);
  std::vector<std::pair<const Tally*, size_t>> order;
  std::set<const Tally*> placed;
  const auto place = [&](const auto& self, const Tally* tally, size_t depth) -> void {
    if (!placed.insert(tally).second) return;
    order.emplace_back(tally, depth);
    if (depth == 9 || topdownLevel(*tally->metric) == 0) return;
    for (const Metric* child : topdown.below(*tally->metric)) {
      for (auto [at, end] = talliesOf.equal_range(child); at != end; ++at) self(self, at->second, depth + 1);
    }
  };
  for (const int level : {1, 2, 3, 4, 5, 6, 7, 8, 9, 0}) {
    for (const Tally* tally : tallies) {
      if (topdownLevel(*tally->metric) == level) place(place, tally, 0);
    }
  }
  return order;
}

std::string barFor(const Cpu& cpu, const Metric& metric, double shown) {
  const auto whole = wholeOf(cpu, metric);
  if (topdownLevel(metric) == 0 || !whole || std::isnan(shown)) return "";
  const auto filled =
      static_cast<size_t>(std::lround(barWidth * std::clamp(shown / metric.scale.factor / *whole, 0.0, 1.0)));
  return fmt::format("  {:.<{}}", std::string(filled, '#'), barWidth);
}

}  // namespace

void writeValueTable(std::ostream& out, const Cpu& cpu, const Judge& judge, const Palette& palette) {
  std::vector<const Tally*> shown;
  size_t width = 0;
  for (const Tally& tally : judge.tallies) {
    if (tally.values > 0 || tally.outcome != Judgement::NotMeasured) shown.push_back(&tally);
    width = std::max(width, std::min<size_t>(tally.name.size(), 60) + coreSuffix(tally.metric->pmu).size());
  }
  for (const auto& [tally, depth] : inTreeOrder(cpu, shown)) {
    const Metric& metric = *tally->metric;
    const double mean = tally->values > 0 ? tally->sum / static_cast<double>(tally->values) : NAN;
    const std::string name = std::string(2 * depth, ' ') + tally->name + coreSuffix(metric.pmu);
    const std::string outcome = fmt::format("{:14}", nameOf(tally->outcome));
    out << (tally->outcome == Judgement::Passed
                ? palette.good(outcome)
                : palette.of(tally->outcome == Judgement::Failed ? Severity::Warning : Severity::Note,
                             outcome))
        << printable(fmt::format("{:{}}{:12.2f}{}{}{}{}", name, width + 4, mean,
                                 metric.scale.label.empty() ? "" : " ", metric.scale.label,
                                 barFor(cpu, metric, mean),
                                 tally->values > 1 ? fmt::format("  (mean of {}, from {:.2f} to {:.2f})",
                                                                 tally->values, tally->least, tally->most)
                                                   : ""))
        << '\n';
  }
  if (!shown.empty()) out << '\n';
}

void addCaveats(const RunOutcome& outcome, Report& report) {
  if (outcome.userOnly)
    report.remarks.emplace_back("Only user space was counted. For the kernel too, run as root or set "
                                "kernel.perf_event_paranoid to 1.");
  if (outcome.usesListedLatency)
    report.remarks.emplace_back(
        "Retirement latencies were not measured; they are the files' RetirementLatencyMean.");
  if (outcome.interrupted) report.remarks.emplace_back("Interrupted; these are the counts up to then.");
  if (outcome.failure.empty()) return;
  report.notChecked.push_back("a whole run, as " + outcome.failure);
  report.workloadFailed = true;
}

void summarise(const Judge& judge, Report& report) {
  std::map<std::string, std::vector<std::string_view>> undecided;
  for (const Tally& tally : judge.tallies) {
    if (tally.outcome == Judgement::NotMeasured || tally.outcome == Judgement::Inconclusive)
      undecided[fmt::format("{}, as {}", nameOf(tally.outcome), tally.reason)].push_back(tally.name);
  }
  for (const auto& [reason, names] : undecided)
    report.notChecked.push_back(fmt::format(
        "{} {}",
        names.size() > 3 ? counted(names.size(), "metric") : fmt::format("{}", fmt::join(names, ", ")),
        reason));
  for (const std::string& claim : judge.untestedClaims())
    report.notChecked.push_back(fmt::format(
        "the claim '{}', as its events were not counted or its assumptions did not hold", clip(claim)));
  if (!judge.unknownNames.empty())
    report.notChecked.push_back("what the recording prints and this CPU lacks: " +
                                clip(fmt::format("{}", fmt::join(judge.unknownNames, ", ")), 300));
  const auto count = [&](Judgement outcome) {
    return std::ranges::count(judge.tallies, outcome, &Tally::outcome);
  };
  report.remarks.push_back(fmt::format("Metrics: {} passed, {} failed, {} inconclusive, {} not measured.",
                                       count(Judgement::Passed), count(Judgement::Failed),
                                       count(Judgement::Inconclusive), count(Judgement::NotMeasured)));
}

}  // namespace pmetric

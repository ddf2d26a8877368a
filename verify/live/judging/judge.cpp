#include "verify/live/judging/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/counter_limits.hpp"
#include "arch/pmu_name.hpp"
#include "arch/quantity.hpp"

namespace pmetric {
namespace {

using State = CountRow::State;

/// What counters that all ran the whole time may still be off by, as a share of the whole.
constexpr double slackBelowZero = 0.0005;
constexpr double slackAboveWhole = 0.005;
constexpr double slackOfSums = 0.01;
constexpr double longEnoughToRun = 0.5;

Judgement outcomeOf(double breach, double slack, double noise) {
  return breach > slack + noise ? Judgement::Failed
         : breach > 1e-9        ? Judgement::Inconclusive
                                : Judgement::Passed;
}

std::string placeOf(const Wiring& wiring, const Block& block) {
  std::string place = std::isnan(block.time) ? "" : fmt::format(" at {:.3f} s", block.time);
  if (!wiring.scope.empty()) place += " on " + wiring.scope;
  return wiring.printedAt == noIndex
             ? place
             : fmt::format("{} in line {} of the recording", place, block.rows[wiring.printedAt].line);
}

}  // namespace

void Judge::judge(const Block& block, const std::function<void(const LiveValue&)>& emit) {
  const auto isSame = [](const CountRow& row, const std::array<std::string, 3>& shape) {
    return row.scope == shape[0] && row.event == shape[1] && row.metric == shape[2];
  };
  if (!std::ranges::equal(block.rows, shape_, isSame) || shapeHasTime_ == std::isnan(block.seconds))
    rewire(block);
  for (Subject& subject : subjects_) judgeSubject(subject, block, emit);
  for (const Sum& sum : sums_) judgeSum(sum, block);
  for (const Check& claim : claims_) {
    std::string evidence;
    const Judgement outcome = test(claim, block, evidence);
    if (outcome != Judgement::NotMeasured) testedClaims_.insert(claim.relation.text);
    report(LiveRule::BrokenRelation, outcome, nullptr, claim.relation.text, [&](Finding& finding) {
      finding.where = claim.relation.where;
      finding.message = fmt::format("the counts break the claim '{}'", clip(claim.relation.text, 200));
      finding.evidence = evidence;
    });
  }
}

void Judge::judgeSubject(Subject& subject, const Block& block,
                         const std::function<void(const LiveValue&)>& emit) {
  const Wiring& wiring = subject.wiring;
  const double scale = wiring.metric->scale.factor;
  const CountRow* printed = wiring.printedAt != noIndex && block.rows[wiring.printedAt].hasPrinted
                                ? &block.rows[wiring.printedAt]
                                : nullptr;
  subject.share = NAN;
  if (!wiring.obstacle.empty()) {
    if (subject.tally->outcome == Judgement::NotMeasured) subject.tally->reason = wiring.obstacle;
    // perf's own figure can still be held to the metric's range, but it says nothing of the formula in the
    // files.
    if (printed == nullptr || std::isnan(printed->printed) || !wiring.lacksCount) return;
    emit({wiring, block.time, printed->printed, true});
    subject.noise = noiseOf(printed->running, block.seconds);
    return judgeValue(subject, printed->printed / scale, nullptr, block);
  }
  Sample sample(wiring, *index_, block);
  const bool reproduced = printed == nullptr || sample.reproduce(*printed, scale);
  if (sample.lacking == nullptr || printed != nullptr)
    emit({wiring, block.time, sample.value * scale, false});
  if (sample.lacking != nullptr) return judgeLack(subject, *sample.lacking, block);
  report(LiveRule::PrintedDiffers, reproduced ? Judgement::Passed : Judgement::Failed, subject.tally, "",
         [&](Finding& finding) {
           finding.message = fmt::format("the recording prints {:g}, but its counts give {}",
                                         printed->printed, shownValue(*wiring.metric, sample.value));
           finding.evidence = evidenceOf(wiring, &sample, block);
           finding.advice =
               "check that the recording was made with this formula, and the values given to --set";
         });
  for (size_t at = 0; at < subject.floors.size(); ++at) {
    // In one interval the workload may have slept.
    if (sample.counts[at] >= subject.floors[at] || !std::isnan(block.time) ||
        (subject.floors[at] > 1 && sample.noise > 0.05))
      continue;
    report(LiveRule::StaysZero, Judgement::Failed, subject.tally, "", [&](Finding& finding) {
      finding.message =
          fmt::format("{} counted {:.0f}, where the workload causes at least {:.0f}",
                      block.rows[wiring.sources[at].rows[0]].event, sample.counts[at], subject.floors[at]);
      finding.advice = "check the event's encoding, and the errata";
    });
  }
  subject.noise = sample.noise;
  judgeValue(subject, sample.value, &sample, block);
}

void Judge::judgeLack(const Subject& subject, const CountRow& row, const Block& block) {
  const std::string why =
      !row.why.empty()
          ? row.why
          : row.event + (row.state == State::NotCounted ? " was not counted" : " is not supported");
  if (subject.tally->outcome == Judgement::NotMeasured) subject.tally->reason = why;
  const auto isHardwareCount = [](const CountRow& other) {
    return other.state == State::Counted && !other.event.empty() && other.unit.empty() &&
           !contains(other.event, "fault") && !contains(other.event, "context-switches") &&
           !contains(other.event, "migrations") && !contains(other.event, "_time");
  };
  // To a user without rights, perf also calls an event unsupported that is only forbidden.
  const bool mayLackRights = row.event.ends_with(":u") || row.event.ends_with("/u");
  const bool isMissing =
      row.state == State::NotSupported &&
      (row.group > 0 || (!mayLackRights && std::ranges::any_of(block.rows, isHardwareCount)));
  const bool neverRan = row.state == State::NotCounted && std::isnan(block.time) &&
                        block.seconds >= longEnoughToRun && row.scope.empty() && !cpu_.hybrid;
  if (!isMissing && !neverRan) return;
  report(isMissing ? LiveRule::MissingOnMachine : LiveRule::NeverRan, Judgement::Failed, subject.tally, "",
         [&](Finding& finding) {
           finding.message = isMissing ? why : fmt::format("the group of {} never ran", row.event);
           finding.advice = isMissing ? "correct the event, or guard it with has_event"
                                      : "turn the NMI watchdog off, or give the metric a MetricConstraint";
         });
}

void Judge::judgeValue(Subject& subject, double value, const Sample* sample, const Block& block) {
  const Metric& metric = *subject.wiring.metric;
  Tally& tally = *subject.tally;
  if (std::isfinite(value) && !(block.isSummary && tally.values > 0)) {
    const double shown = value * metric.scale.factor;
    std::tie(tally.sum, tally.least, tally.most) =
        std::tuple(tally.sum + shown, std::min(tally.least, shown), std::max(tally.most, shown));
    ++tally.values;
  }
  subject.share = subject.whole ? value / *subject.whole : NAN;
  // A value that is no share has no whole to weigh a breach against.
  const double below = subject.whole ? -subject.share
                       : value < 0   ? (subject.noise > slackAboveWhole ? subject.noise : 1)
                                     : 0;
  Judgement outcome = value < 0 ? outcomeOf(below, slackBelowZero, subject.noise)
                      : subject.whole && !subject.isEstimate
                          ? outcomeOf(subject.share - 1, slackAboveWhole, subject.noise)
                          : Judgement::Passed;
  if (!std::isfinite(value)) outcome = Judgement::Inconclusive;
  if (sample == nullptr && outcome == Judgement::Passed) return;
  std::string broken;
  for (const Check& check : subject.checks) {
    std::string evidence;
    if (test(check, block, evidence) != Judgement::Failed) continue;
    // Rare events that were counted at different times can be any factor apart.
    const bool isFact = check.relation.kind == CountRelation::Kind::Fact;
    const bool isCertain = isFact && subject.noise <= 4 * slackAboveWhole;

    broken += fmt::format("; the counts break {}", check.relation.text);
    if (!isCertain && outcome != Judgement::Passed) continue;
    report(LiveRule::BrokenRelation, isCertain ? Judgement::Failed : Judgement::Inconclusive,
           isCertain ? &tally : nullptr, check.relation.text, [&](Finding& finding) {
             std::tie(finding.where, finding.name) = std::pair(metric.where(Key::MetricExpr), metric.name);
             finding.message = fmt::format("the counts break the {} '{}', which a proof rests on",
                                           isFact ? "fact" : "condition", check.relation.text);
             finding.evidence = evidence;
           });
  }
  report(LiveRule::ImpossibleValue, outcome, &tally, "", [&](Finding& finding) {
    finding.message = !std::isfinite(value) ? "it has no value, as a denominator is zero"
                                            : fmt::format("it is {}, which is {}", shownValue(metric, value),
                                                          value < 0 ? "negative" : "above 100%");
    finding.evidence = evidenceOf(subject.wiring, sample, block) + broken;
    finding.advice = outcome == Judgement::Failed ? "check the formula and its events' encodings"
                                                  : "count for longer, or a workload that moves these events";
  });
}

void Judge::judgeSum(const Sum& sum, const Block& block) {
  double total = 0;
  double noise = 0;
  for (const size_t member : sum.members)
    std::tie(total, noise) =
        std::pair(total + subjects_[member].share, std::max(noise, subjects_[member].noise));
  const Subject& lead = subjects_[sum.parent != SIZE_MAX ? sum.parent : sum.members[0]];
  const double wanted = sum.parent != SIZE_MAX ? lead.share : 1;
  if (std::isnan(total + wanted)) return;
  report(LiveRule::ImpossibleSum,
         outcomeOf(std::abs(total - wanted) - slackOfSums - noise / 4, slackOfSums, noise), lead.tally, "",
         [&](Finding& finding) {
           std::vector<std::string_view> names;
           for (const size_t member : sum.members) names.emplace_back(subjects_[member].wiring.name);
           finding.message = fmt::format("{} add up to {:.1f}%, not {:.1f}%", fmt::join(names, ", "),
                                         100 * total, 100 * wanted);
           finding.evidence = trim(placeOf(lead.wiring, block));
           finding.advice = "check the width of the pipeline, and the errata of these events";
         });
}

Judgement Judge::test(const Check& check, const Block& block, std::string& evidence) const {
  for (const Wiring& assumption : check.assumptions) {
    const Sample assumed(assumption, *index_, block);
    if (assumed.lacking != nullptr || std::isnan(assumed.value) || assumed.value == 0)
      return Judgement::NotMeasured;
  }
  const Sample sample(check.wiring, *index_, block);
  if (sample.lacking != nullptr || std::isnan(sample.value)) return Judgement::NotMeasured;
  if (sample.value != 0) return Judgement::Passed;
  Judgement outcome = sample.noise > slackAboveWhole ? Judgement::Inconclusive : Judgement::Failed;
  if (const auto sides = check.wiring.calculation->comparison(sample.counts)) {
    const auto [left, op, right] = *sides;
    const double breach =
        left == right ? 1 : std::abs(left - right) / std::max(std::abs(left), std::abs(right));
    outcome = outcomeOf(breach - (op == Op::Equal ? slackOfSums : 0), slackAboveWhole, sample.noise);
  }
  if (outcome != Judgement::Passed) evidence = evidenceOf(check.wiring, &sample, block);
  return outcome;
}

std::string Judge::evidenceOf(const Wiring& wiring, const Sample* sample, const Block& block) const {
  if (sample == nullptr) return "as perf printed it" + placeOf(wiring, block);
  std::vector<std::string> counts;
  for (size_t at = 0; at < sample->counts.size(); ++at)
    counts.push_back(fmt::format(
        "{} = {:.15g}", cpu_.graph.symbols[cpu_.graph[wiring.calculation->inputs()[at].leaf].symbol].label(),
        sample->counts[at]));
  return fmt::format("with {}{}", fmt::join(counts, ", "), placeOf(wiring, block));
}

void Judge::report(LiveRule rule, Judgement outcome, Tally* tally, std::string_view subject,
                   const std::function<void(Finding&)>& describe) {
  if (tally != nullptr && rule != LiveRule::PrintedDiffers)
    tally->outcome = std::max(tally->outcome, outcome);
  if (outcome < Judgement::Inconclusive) return;
  auto& [finding, times] = findings_[{rule, tally, std::string(subject)}];
  const Severity severity = outcome == Judgement::Failed ? Severity::Warning : Severity::Note;
  if (times++ > 0 && severity <= finding.severity) return;
  finding = {.rule = liveRules()[static_cast<size_t>(rule)].name, .severity = severity, .cpu = cpu_.name};
  if (tally != nullptr) {
    std::tie(finding.where, finding.name) =
        std::pair(tally->metric->where(Key::MetricExpr), tally->metric->name);
    if (isHybridCore(tally->metric->pmu)) finding.pmu = tally->metric->pmu;
  }
  describe(finding);
  if (tally == nullptr || outcome < tally->outcome) return;
  tally->outcome = outcome;
  tally->reason = finding.message;
}

std::vector<Finding> Judge::findings() const {
  std::vector<Finding> all;
  for (const auto& [key, entry] : findings_) {
    Finding& finding = all.emplace_back(entry.first);
    if (finding.severity == Severity::Note && finding.rule != "broken-relation")
      finding.message += "; that is inconclusive";
    if (entry.second > 1) finding.evidence += fmt::format("; and {} more like it", entry.second - 1);
  }
  return all;
}

std::vector<std::string> Judge::untestedClaims() const {
  std::vector<std::string> texts;
  for (const CountRelation& claim : options_.claims) {
    if (!testedClaims_.contains(claim.text)) texts.push_back(claim.text);
  }
  return texts;
}

}  // namespace pmetric

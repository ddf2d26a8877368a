#include <algorithm>

#include "lint/ratio.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

constexpr std::string_view missWords =
    "miss misses refill mispredict mispredicts mispredicted misprediction misp mpred mis";

constexpr std::string_view waitWords = "outstanding occupancy pending latency cyc cycles";

/// The last word of the phrase that some words start with: "set" in "completed instruction set".
std::string headNoun(const std::string& words) {
  std::string_view head;
  for (const std::string_view word : split(trim(words), ' ')) {
    if (!head.empty() && listed("per retired completed executed when while in for of on to that with", word))
      break;
    head = word;
  }
  return std::string(head);
}

/// The kinds that are said to stand above and below the line; either may be empty.
std::pair<std::string_view, std::string_view> saidKinds(const Metric& metric) {
  const std::string name = wordsOf(metric.name);
  if (hasAnyWord(name, "ipc") != hasAnyWord(name, "cpi"))
    return hasAnyWord(name, "ipc") ? std::pair("instructions", "cycles")
                                   : std::pair("cycles", "instructions");
  if (hasAnyWord(name, "mpki pki pti mpi")) return {"", "instructions"};
  for (const std::string& words : {name, wordsOf(openingOf(metric))}) {
    const size_t per = words.find(" per ");
    // Only a phrase as short as "instructions per" is surely about all of that kind.
    const bool isShort = per != std::string::npos && std::ranges::count(words.substr(0, per), ' ') == 1;
    if (per != std::string::npos)
      return {isShort ? kindInProse(words.substr(0, per + 1)) : "",
              kindInProse(headNoun(words.substr(per + 4)))};
  }
  return {"", kindInProse(wordsOf(metric.scale.unit.per))};
}

std::string reasonOf(const Cpu& cpu, const Metric& metric, const Ratio& ratio) {
  const Counted& above = ratio.above.counted;
  const Counted& below = ratio.below.counted;
  const auto [saidAbove, saidBelow] = saidKinds(metric);
  if (above.all && above.kind == saidBelow && below.kind != saidBelow && saidAbove != saidBelow) {
    return fmt::format("the metric is said to be relative to {0}, but {0} stand above the line", saidBelow);
  }
  if (below.all && below.kind == saidAbove && above.kind != saidAbove && saidAbove != saidBelow) {
    return fmt::format("the metric is said to be {0} per something, but {0} stand below the line", saidAbove);
  }
  const std::string name = wordsOf(metric.name);
  const bool isShare = wholeOf(cpu, metric).has_value();
  // Operations fill slots, and are never the whole that slots or cycles are a share of.
  const bool belowIsPart = !below.all || (below.kind == "operations" && above.kind != "instructions");
  if (isShare && above.all && belowIsPart &&
      (above.kind == "cycles" || above.kind == "instructions" || above.kind == "slots")) {
    return fmt::format("the metric is a share, but all {} stand above the line", above.kind);
  }
  if (hasAnyWord(name, "latency") && !isShare && hasAnyWord(ratio.below.words, waitWords) &&
      !hasAnyWord(ratio.above.words, waitWords) && above.kind != "cycles") {
    return "the metric is a latency, but the time spent waiting stands below the line";
  }
  const bool isMissRatio = hasAnyWord(name, missWords) && (isShare || hasAnyWord(name, "ratio rate")) &&
                           !hasAnyWord(name, "latency hit");
  if (isMissRatio && hasAnyWord(ratio.below.words, missWords) && !hasAnyWord(ratio.above.words, missWords) &&
      above.kind == below.kind && !above.kind.empty()) {
    return "the metric is a miss ratio, but the misses stand below the line";
  }
  return {};
}

void check(const Cpu& cpu, const Metric& metric, Reporter& report) {
  const auto ratio = ratioOf(cpu, metric);
  if (!ratio || metric.expr.metricAt(metric.expr.syntax->root()) != noIndex) return;
  if (std::string reason = reasonOf(cpu, metric, *ratio); !reason.empty()) {
    report.add(metric.where(Key::MetricExpr), metric, std::move(reason), "swap the two sides");
  }
}

}  // namespace

extern const Rule invertedRatio{
    .info =
        {
            .name = "inverted-ratio",
            .severity = Severity::Warning,
            .summary = "A ratio is upside down.",
            .explanation =
                "Where a name, a unit or a description says \"A per B\", A belongs above the line "
                "and B below. A share has the total below the line, and a miss ratio has the misses "
                "above it.",
            .cannotSee = "Ratios of events whose names do not say what they count.",
            .bad = R"([{"MetricName": "cpi", "MetricExpr": "instructions / cycles"}])",
            .good = R"([{"MetricName": "cpi", "MetricExpr": "cycles / instructions"}])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

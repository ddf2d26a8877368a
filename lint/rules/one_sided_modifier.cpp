#include "lint/ratio.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

/// "k", "u" or "" if all events of a side agree on it.
std::optional<std::string_view> levelOf(const Cpu& cpu, const Ratio::Side& side) {
  std::optional<std::string_view> level;
  for (const NodeId event : side.events) {
    const std::string& modifiers = cpu.counterAt(event).modifiers;
    const std::string_view own = contains(modifiers, "k") == contains(modifiers, "u") ? ""
                                 : contains(modifiers, "k")                           ? "k"
                                                                                      : "u";
    if (level.value_or(own) != own) return std::nullopt;
    level = own;
  }
  return level;
}

void check(const Cpu& cpu, const Metric& metric, Reporter& report) {
  const auto ratio = ratioOf(cpu, metric);
  const auto above = ratio ? levelOf(cpu, ratio->above) : std::nullopt;
  const auto below = ratio ? levelOf(cpu, ratio->below) : std::nullopt;
  if (!above || !below || above == below || ratio->above.words == ratio->below.words) return;
  if (!ratio->above.counted.kind.empty() && ratio->above.counted.kind == ratio->below.counted.kind) return;
  const auto shown = [](std::string_view level) {
    return level.empty() ? "at every level" : level == "k" ? "in the kernel" : "in user space";
  };
  Finding& finding =
      report.add(metric.where(Key::MetricExpr), metric,
                 fmt::format("the numerator counts {} and the denominator {}", shown(*above), shown(*below)),
                 "give both sides the same modifier");
  // A modifier below the line alone is how transitions into the kernel are told from returns.
  if (above->empty() && !ratio->below.counted.all) finding.severity = Severity::Note;
}

}  // namespace

extern const Rule oneSidedModifier{
    .info =
        {
            .name = "one-sided-modifier",
            .severity = Severity::Warning,
            .summary = "A ratio of two different things counts them at different privilege levels.",
            .explanation =
                "Kernel cycles over all cycles is a share of time in the kernel. Kernel cycles over "
                "all instructions is nothing that anyone wants, and usually a lost `:k`.",
            .cannotSee = "Sides whose names do not say what they count.",
            .bad = R"([{"MetricName": "kernel_cpi", "MetricExpr": "cycles:k / instructions"}])",
            .good = R"([{"MetricName": "kernel_cpi", "MetricExpr": "cycles:k / instructions:k"}])",
        },
    .onMetric = check,
};

}  // namespace pmetric::rules

#include <fmt/format.h>

#include "arch/pmu_name.hpp"
#include "cli/output/text.hpp"
#include "cli/show/explanation.hpp"

namespace pmetric {
namespace {

constexpr size_t deepestIndent = 30;

std::string nameOf(const Metric& metric) {
  return printable(std::string(metric.name) + coreSuffix(metric.pmu));
}

void writeExplanation(std::ostream& out, const Explanation& one, const Palette& palette) {
  const Metric& metric = *one.metric;
  out << palette.bold(nameOf(metric))
      << printable(fmt::format(" on {}, at {}", one.cpu->name, placeOf(metric.where()))) << '\n';
  const std::string_view longer = metric.text(Key::PublicDescription);
  if (const std::string_view text = longer.empty() ? metric.description() : longer; !text.empty())
    out << wrapped(printable(text)) << '\n';
  out << '\n';
  const auto line = [&](std::string_view label, std::string_view text) {
    if (!text.empty()) out << fmt::format("{:12}{}\n", label, printable(text));
  };
  line("Formula", metric.text(Key::MetricExpr));
  line("Unit", metric.text(Key::ScaleUnit));
  line("Threshold", metric.text(Key::MetricThreshold));
  line("Groups", metric.text(Key::MetricGroup));
  line("Constraint", metric.text(Key::MetricConstraint));
  line("Used by", fmt::format("{}", fmt::join(one.usedBy, ", ")));
  line("Error", metric.expr.sound() ? "" : "perf cannot work it out; 'pmetric lint' says why");
  if (!one.inner.empty()) out << "\nInner metrics\n";
  for (const Explanation::Inner& inner : one.inner) {
    out << std::string(2 * std::min(inner.depth + 1, deepestIndent), ' ') << printable(inner.metric->name)
        << (inner.repeated ? palette.faint(" (above)")
                           : " = " + printable(inner.metric->text(Key::MetricExpr)))
        << '\n';
  }
  if (!one.events.empty()) out << "\nEvents\n";
  for (const Explanation::Event& event : one.events) {
    out << printable(fmt::format("  {} on {}{}{}", event.name, event.pmu, event.encoding.empty() ? "" : ": ",
                                 event.encoding))
        << '\n';
    if (!event.description.empty())
      out << "    " << palette.faint(printable(clip(event.description, 200))) << '\n';
  }
  if (!one.results.empty()) out << "\nProperties\n";
  for (const Result* result : one.results) writeResult(out, *result, palette);
}

std::map<std::string_view, std::string_view> groupDescriptions(const Cpu& cpu) {
  std::map<std::string_view, std::string_view> descriptions;
  for (const JsonFile* file : cpu.files) {
    if (!file->describesGroups()) continue;
    for (const Field& field : file->fields) descriptions[field.keyText()] = field.text;
  }
  return descriptions;
}

}  // namespace

void writeExplanationsText(std::ostream& out, const std::vector<Explanation>& all, const Palette& palette) {
  for (const Explanation& one : all) {
    if (&one != all.data()) out << '\n';
    writeExplanation(out, one, palette);
  }
}

void writeListing(std::ostream& out, const Tree& tree, const Palette& palette) {
  for (const Cpu& cpu : tree.cpus) {
    if (cpu.metrics.empty()) continue;
    std::map<std::string_view, std::multimap<std::string_view, const Metric*>> groups;
    for (const Metric& metric : cpu.metrics) {
      if (metric.groups.empty()) groups["No_group"].emplace(metric.name, &metric);
      for (const std::string_view group : metric.groups)
        groups[trim(group).empty() ? "No_group" : trim(group)].emplace(metric.name, &metric);
    }
    auto descriptions = groupDescriptions(cpu);
    out << palette.bold(printable("CPU " + cpu.name)) << "\n\n";
    for (const auto& [group, metrics] : groups) {
      out << palette.bold(printable(group)) << ':'
          << (descriptions[group].empty() ? "" : " [" + printable(descriptions[group]) + "]") << '\n';
      for (const auto& [name, metric] : metrics) {
        out << "  " << nameOf(*metric) << '\n';
        if (!metric->description().empty())
          out << "       " << palette.faint("[" + printable(metric->description()) + "]") << '\n';
      }
      out << '\n';
    }
  }
}

}  // namespace pmetric

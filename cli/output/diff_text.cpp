#include <fmt/format.h>

#include <algorithm>

#include "arch/pmu_name.hpp"
#include "cli/output/diff_formats.hpp"

namespace pmetric {
namespace {

using Kind = MetricChange::Kind;
/// Sets off a piece of the user's text, and keeps it text.
using Quote = std::string (*)(std::string_view);

/// One item of the outline that both forms show.
struct Item {
  Kind kind;
  std::string heading;
  std::vector<std::string> lines;
};

struct Section {
  std::string cpu;
  std::vector<Item> items;
};

class Outline {
 public:
  Outline(const Diff& diff, Quote quote) : quote_(quote) {
    for (auto first = diff.changes.begin(); first != diff.changes.end();) {
      const auto last = std::find_if(first, diff.changes.end(),
                                     [&](const MetricChange& change) { return change.cpu != first->cpu; });
      sections.push_back({quote(first->cpu), itemsOf({first, last})});
      first = last;
    }
  }

  std::vector<Section> sections;

 private:
  std::string nameOf(const Metric& metric) const { return quote_(metric.name) + coreSuffix(metric.pmu); }

  std::string values(const MetricChange& change) const {
    const Comparison& comparison = change.comparison;
    Witness counts = comparison.secondCounts;
    for (const auto& [name, count] : comparison.firstCounts) {
      const auto same = std::ranges::find(comparison.secondCounts, name, &Witness::value_type::first);
      if (same == comparison.secondCounts.end() || same->second != count)
        counts.emplace_back(same == comparison.secondCounts.end() ? name : name + " as it was", count);
    }
    // Two values that only differ far down need all their digits.
    const int digits =
        fmt::format("{:.6g}", comparison.first) == fmt::format("{:.6g}", comparison.second) ? 17 : 6;
    return fmt::format("{:.{}g} before and {:.{}g} now, with {}", comparison.first, digits, comparison.second,
                       digits, quote_(describe(counts)));
  }

  std::vector<std::string> linesOf(const MetricChange& change) const {
    std::vector<std::string> lines;
    if (change.kind == Kind::Changed && change.causes.empty() &&
        change.before->text(Key::MetricExpr) != change.after->text(Key::MetricExpr)) {
      lines = {"old: " + quote_(clip(change.before->text(Key::MetricExpr), 300)),
               "new: " + quote_(clip(change.after->text(Key::MetricExpr), 300))};
    }
    if (change.comparison.kind == Comparison::Kind::Different && change.causes.empty())
      lines.push_back(values(change));
    if (!change.comparison.reason.empty()) lines.push_back(change.comparison.reason);
    for (const MetricChange::Aspect& aspect : change.aspects) {
      if (aspect.name == "events" && !change.causes.empty()) continue;
      const auto shown = [&](const std::string& text) {
        return text.empty() ? "none" : quote_(clip(text, 300));
      };
      const bool isSet = aspect.name == "events" || aspect.name == "groups";
      lines.push_back(fmt::format(fmt::runtime(isSet ? "{}: drops {}, adds {}" : "{}: {} before, {} now"),
                                  aspect.name, shown(aspect.before), shown(aspect.after)));
      if (aspect.before == aspect.after) lines.back() += ", on a value that has another scale";
    }
    return lines;
  }

  std::vector<Item> itemsOf(std::span<const MetricChange> changes) const {
    // A cause is shown once, with the metrics that it reaches.
    std::map<std::pair<std::string_view, std::string_view>, std::vector<std::string>> reached;
    for (const MetricChange& change : changes) {
      for (const std::string& cause : change.causes)
        reached[{change.metric().pmu, cause}].push_back(nameOf(change.metric()));
    }
    const auto reaches = [](const std::vector<std::string>& names) {
      return fmt::format("reaches {}: {}", counted(names.size(), "metric"), fmt::join(names, ", "));
    };
    std::vector<Item> items;
    for (const MetricChange& change : changes) {
      Item item{change.kind,
                (change.kind == Kind::Renamed ? quote_(change.before->name) + " to " : "") +
                    nameOf(change.metric()),
                linesOf(change)};
      if (const auto own = reached.extract({change.metric().pmu, change.metric().name}))
        item.lines.push_back(reaches(own.mapped()));
      if (change.causes.empty() || !item.lines.empty()) items.push_back(std::move(item));
    }
    std::vector<Item> causes;
    causes.reserve(reached.size());
    for (const auto& [cause, names] : reached)
      causes.push_back({Kind::Changed, quote_(cause.second), {reaches(names)}});
    items.insert(items.begin(), causes.begin(), causes.end());
    return items;
  }

  Quote quote_;
};

std::string summaryOf(const Diff& diff) {
  std::vector<std::string> parts;
  for (const Kind kind : MetricChange::kinds) {
    if (const auto count = std::ranges::count(diff.changes, kind, &MetricChange::kind); count > 0)
      parts.push_back(fmt::format("{} {}", count, nameOf(kind)));
  }
  if (parts.empty()) parts.emplace_back("No changes");
  if (diff.unchanged > 0) parts.push_back(fmt::format("{} unchanged", diff.unchanged));
  if (diff.notCompared > 0)
    parts.push_back(fmt::format("{} not compared for an error in both states", diff.notCompared));
  return fmt::format("{}.\n", fmt::join(parts, ", "));
}

/// Nothing has a meaning inside a code span, whose fence is longer than any run of backticks in it.
std::string codeSpan(std::string_view text) {
  std::string fence = "`";
  while (contains(text, fence)) fence += '`';
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", printable(text));
}

}  // namespace

void writeDiffText(std::ostream& out, const Diff& diff, const Palette& palette) {
  for (const Section& section : Outline(diff, printable).sections) {
    out << palette.bold("CPU " + section.cpu) << '\n';
    for (const Item& item : section.items) {
      out << "  "
          << palette.of(item.kind <= Kind::Unknown ? Severity::Warning : Severity::Note,
                        fmt::format("{:11}", nameOf(item.kind)))
          << item.heading << '\n';
      for (const std::string& line : item.lines) out << std::string(15, ' ') << line << '\n';
    }
    out << '\n';
  }
  out << summaryOf(diff);
}

void writeDiffMarkdown(std::ostream& out, const Diff& diff) {
  out << "## Metric changes\n\n" << summaryOf(diff);
  for (const Section& section : Outline(diff, codeSpan).sections) {
    out << "\n### " << section.cpu << "\n\n";
    for (const Item& item : section.items) {
      out << fmt::format("- **{}** {}\n", nameOf(item.kind), item.heading);
      for (const std::string& line : item.lines) out << "  - " << line << '\n';
    }
  }
}

}  // namespace pmetric

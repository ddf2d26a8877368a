#include "lint/policy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "arch/pmu_name.hpp"
#include "arch/tree.hpp"

namespace pmetric {
namespace {

std::optional<Severity> severityIn(const Toml& value) {
  for (const Severity severity : {Severity::Note, Severity::Warning, Severity::Error}) {
    if (lower(value.text()) == nameOf(severity)) return severity;
  }
  if (lower(value.text()) != "off")
    value.refuse(fmt::format("'{}' is no severity; write error, warning, note or off", value.text()));
  return std::nullopt;
}

/// Names may hold characters that mean something in a glob, so the exact name always matches.
bool fits(const std::string& pattern, std::string_view text) {
  return pattern.empty() || equalIgnoringCase(pattern, text) || matchesGlob(lower(pattern), lower(text));
}

}  // namespace

constexpr RuleInfo unusedWaiver{
    .name = "unused-waiver",
    .severity = Severity::Warning,
    .summary = "A waiver in pmetric.toml matches no finding.",
    .explanation = "A waiver that outlives its fault would hide the next one. It is reported only by a run "
                   "that would have given its finding.",
    .cannotSee = "Waivers for CPUs and rules that the run leaves out.",
    .bad = "[[waiver]]\nrule = 'unknown-event'\nreason = 'Added by the next patch'",
    .good = "# no waiver",
    .exampleFile = "pmetric.toml",
};

bool Policy::Waiver::covers(std::string_view cpuName) const {
  return fits(cpu, cpuName) || namesCpu(cpu, cpuName) || fits("*/" + cpu, cpuName);
}

Policy::Policy(const Toml& file, Path folder, const std::function<std::string(std::string_view)>& ruleFault)
    : folder_(std::move(folder)) {
  const auto requireRule = [&](const Toml& at, std::string_view rule) {
    if (const std::string fault = ruleFault(rule); !fault.empty()) at.refuse(fault);
  };
  const auto addLevel = [&](const Toml& severities, std::vector<std::string> paths) {
    Level& level = levels_.emplace_back(Level{std::move(paths)});
    for (const Toml& setting : severities.members()) {
      requireRule(setting, setting.key());
      level.severities[setting.key()] = severityIn(setting);
    }
  };
  addLevel(file["severity"], {"*"});
  for (const Toml& row : file["override"].items()) {
    row.allowOnly("paths severity");
    if (row["paths"].texts().empty()) row.refuse("this [[override]] needs 'paths'");
    addLevel(row["severity"], row["paths"].texts());
  }
  for (const Toml& row : file["waiver"].items()) {
    row.allowOnly("rule cpu pmu name reason");
    requireRule(row, row.required("rule"));
    row.required("reason");
    waivers_.push_back(
        {row["rule"].text(), row["cpu"].text(), row["pmu"].text(), row["name"].text(), row["rule"].where()});
  }
}

bool Policy::raises(std::string_view rule) const {
  return std::ranges::any_of(levels_, [&](const Level& level) {
    const auto found = level.severities.find(rule);
    return found != level.severities.end() && found->second > Severity::Note;
  });
}

void Policy::grade(std::vector<Finding>& findings, const Path& workingDirectory) const {
  std::vector<Finding> kept;
  for (Finding& finding : findings) {
    std::optional<Severity> severity = finding.severity;
    for (const Level& level : levels_) {
      const auto setting = level.severities.find(finding.rule);
      if (setting == level.severities.end()) continue;
      const std::string path =
          (workingDirectory / finding.where.file->path()).lexically_relative(folder_).string();
      const auto holds = [&](const std::string& glob) {
        return matchesGlob(glob, path) || matchesGlob((Path(glob) / "*").string(), path);
      };
      if (std::ranges::any_of(level.paths, holds)) severity = setting->second;
    }
    if (severity) kept.emplace_back(std::move(finding)).severity = *severity;
  }
  findings = std::move(kept);
}

size_t Policy::waive(std::vector<Finding>& findings, std::vector<const Waiver*>& unused) const {
  const auto waives = [](const Waiver& waiver, const Finding& finding) {
    return waiver.rule == finding.rule && waiver.covers(finding.cpu) && fits(waiver.pmu, finding.pmu) &&
           fits(waiver.name, finding.name);
  };
  // Most waivers name one metric, and need only be tried on its findings.
  std::multimap<std::string, const Waiver*> byName;
  for (const Waiver& waiver : waivers_)
    byName.emplace(waiver.name.find_first_of("*?[\\") == std::string::npos ? lower(waiver.name) : "",
                   &waiver);
  std::set<const Waiver*> used;
  const size_t waived = std::erase_if(findings, [&](const Finding& finding) {
    bool isWaived = false;
    for (const std::string& name : {std::string(), lower(finding.name)}) {
      for (auto [at, end] = byName.equal_range(name); at != end; ++at) {
        if (!waives(*at->second, finding)) continue;
        used.insert(at->second);
        isWaived = true;
      }
    }
    return isWaived;
  });
  for (const Waiver& waiver : waivers_) {
    if (!used.contains(&waiver)) unused.push_back(&waiver);
  }
  return waived;
}

}  // namespace pmetric

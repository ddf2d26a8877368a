#include "arch/reporter.hpp"

#include <algorithm>

#include "arch/pmu_name.hpp"

namespace pmetric {

Finding& Reporter::add(Location where, std::string_view name, std::string message, std::string advice) {
  return findings_.emplace_back(Finding{rule_.name, rule_.severity, where, std::move(message),
                                        std::move(advice), std::string(cpu_), std::string(name)});
}

Finding& Reporter::add(Location where, const Definition& about, std::string message, std::string advice) {
  Finding& finding = add(where, about.name, std::move(message), std::move(advice));
  if (about.pmu != defaultCore) finding.pmu = about.pmu;
  return finding;
}

Finding& Reporter::add(Location where, const Entry& about, std::string message, std::string advice) {
  Finding& finding = add(where, about.name(), std::move(message), std::move(advice));
  if (const std::string_view unit = about.text(Key::Unit); !unit.empty())
    finding.pmu = pmuOfUnit(unit, newestPerf());
  return finding;
}

void sortFindings(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return std::tie(finding.where.file->path(), finding.where.span.begin, finding.cpu, finding.rule);
  });
}

}  // namespace pmetric

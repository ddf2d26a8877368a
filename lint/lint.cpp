#include "lint/lint.hpp"

#include <algorithm>

#include "arch/parallel.hpp"
#include "lint/peers.hpp"
#include "lint/rule.hpp"

namespace pmetric {
namespace {

using Rules = std::vector<const Rule*>;

void lintCpu(const Cpu& cpu, const Rules& rules, const std::optional<PeerGroups>& peers,
             std::vector<Finding>& findings) {
  for (const Rule* rule : rules) {
    Reporter reporter(rule->info, cpu.name, findings);
    if (rule->onCpu != nullptr) rule->onCpu(cpu, reporter);
    if (rule->onPeers != nullptr && peers) rule->onPeers(peers->of(cpu), reporter);
    for (size_t at = 0; rule->onFile != nullptr && at < cpu.files.size(); ++at)
      rule->onFile(*cpu.files[at], *cpu.perf, reporter);
    for (size_t at = 0; rule->onMetric != nullptr && at < cpu.metrics.size(); ++at)
      rule->onMetric(cpu, cpu.metrics[at], reporter);
  }
  std::erase_if(findings, [&](const Finding& finding) { return cpu.isContext(finding.where.file); });
}

/// Keeps what concerns the selected metrics, the metrics and events that they need, and whole files.
void keepSelected(const Cpu& cpu, const Selection& selection, std::vector<Finding>& findings) {
  const std::vector<bool> taken = selection.withInner(cpu);
  CaselessMap<bool> names;
  for (MetricId id = 0; id < taken.size(); ++id) {
    if (!taken[id]) continue;
    names[cpu.metrics[id].name] = true;
    names[""] = true;
    for (const Binding& binding : cpu.metrics[id].expr.bindings) {
      if (binding.leaf != noNode) names[cpu.counterAt(binding.leaf).eventName] = true;
    }
  }
  std::erase_if(findings, [&](const Finding& finding) { return !names.contains(finding.name); });
}

void lintArchitecture(const Tree& tree, const Architecture& architecture, const Rules& rules,
                      std::vector<Finding>& findings) {
  const auto isChosen = [&](const MapRow& row) {
    return architecture.chosen || std::ranges::any_of(tree.cpus, [&](const Cpu& cpu) {
             return cpu.chosen && cpu.architecture == &architecture && sameTable(cpu.folder, row.folder);
           });
  };
  for (const Rule* rule : rules) {
    Reporter reporter(rule->info, architecture.name, findings);
    for (const JsonFile* file : architecture.standardFiles) {
      if (rule->onFile != nullptr) rule->onFile(*file, *tree.perf, reporter);
    }
    if (rule->onMapRow == nullptr || !architecture.mapfile || architecture.name.empty()) continue;
    for (const MapRow& row : architecture.mapfile->rows) {
      const std::string cpu = row.folder.empty() || row.skipped
                                  ? architecture.name
                                  : fmt::format("{}/{}", architecture.name, row.folder);
      Reporter forRow(rule->info, cpu, findings);
      if (isChosen(row)) rule->onMapRow(architecture, row, forRow);
    }
  }
}

void countUnchecked(const Cpu& cpu, std::map<std::string_view, size_t>& unchecked) {
  for (const Counter& counter : cpu.counters) {
    if (!counter.unchecked.empty()) ++unchecked[counter.unchecked];
  }
  for (const Event& event : cpu.events) {
    if (event.unresolved && cpu.architecture->standards.empty() && cpu.architecture->name.empty()) {
      ++unchecked
          ["ArchStdEvent names them, and the architecture's files are not here; name them with --events"];
    }
  }
}

}  // namespace

LintResult lint(const Tree& tree, const LintOptions& options) {
  Rules rules;
  std::ranges::copy_if(lintRules(), std::back_inserter(rules), [&](const Rule* rule) {
    return options.runs(rule->info) || (rule->onPeers != nullptr && !options.like.empty());
  });
  std::optional<PeerGroups> peers;
  if (std::ranges::any_of(rules, [](const Rule* rule) { return rule->onPeers != nullptr; }))
    peers.emplace(tree, options.like, options.jobs);
  const size_t architectures = tree.architectures.size();
  // With fewer CPUs than threads, each rule is a task of its own.
  const size_t shares =
      tree.cpus.size() < options.jobs && options.selection.isAll() ? std::max<size_t>(rules.size(), 1) : 1;
  std::vector<std::vector<Finding>> parts(architectures + tree.cpus.size() * shares);
  parallelFor(parts.size(), options.jobs, [&](size_t at) {
    if (at < architectures) return lintArchitecture(tree, tree.architectures[at], rules, parts[at]);
    const Cpu& cpu = tree.cpus[(at - architectures) / shares];
    if (cpu.chosen)
      lintCpu(cpu, shares == 1 ? rules : Rules{rules[(at - architectures) % shares]}, peers, parts[at]);
    if (cpu.chosen && !options.selection.isAll()) keepSelected(cpu, options.selection, parts[at]);
  });
  LintResult result;
  for (std::vector<Finding>& part : parts) std::ranges::move(part, std::back_inserter(result.findings));
  sortFindings(result.findings);
  for (const Cpu& cpu : tree.cpus) {
    if (cpu.chosen) countUnchecked(cpu, result.uncheckedNames);
  }
  return result;
}

}  // namespace pmetric

#include <fmt/format.h>

#include "arch/reporter.hpp"
#include "cli/commands.hpp"
#include "cli/gate/known_findings.hpp"
#include "cli/live/count_source.hpp"
#include "cli/live/live_json.hpp"
#include "cli/live/live_output.hpp"
#include "cli/live/relations.hpp"
#include "cli/output/report_formats.hpp"
#include "cli/settings.hpp"
#include "verify/live/judging/needs.hpp"
#include "verify/live/recording/script.hpp"
#include "verify/symbolic/solver/z3.hpp"

namespace pmetric {
namespace {

/// The CPU that the mapfile gives the machine's id, unless the user has narrowed the tree to one.
Cpu& cpuFor(Loaded& loaded, const std::string& cpuid) {
  for (Cpu& cpu : loaded.tree.cpus) {
    const Mapfile* mapfile = cpu.architecture->mapfile.get();
    const MapRow* row = mapfile != nullptr && !cpuid.empty() ? mapfile->rowFor(cpuid) : nullptr;
    if (row != nullptr && sameTable(row->folder, cpu.folder)) return cpu;
  }
  return loaded.onlyCpu();
}

JudgeOptions judgeOptions(const Options& options, const CountSource* source) {
  JudgeOptions judging{Selection(options.metrics), source != nullptr ? source->machine : MachineFacts(),
                       source != nullptr && source->builtInWorkload};
  for (const auto& [name, value] : parseSettings(options.settings)) judging.machine.values[name] = value;
  if (!options.cpuid.empty()) judging.machine.cpuid = options.cpuid;
  return judging;
}

}  // namespace

ExitStatus runLive(const Options& options, Console& console) {
  if (!options.command.empty() && (options.script || !options.recording.empty()))
    throw Refusal("give a command to count, --recording or --script, but only one of them");
  ReportWriter writer(options, console);
  const auto source = options.script              ? nullptr
                      : options.recording.empty() ? openCounters(options, console)
                                                  : openRecording(options, console);
  JudgeOptions judging = judgeOptions(options, source.get());
  Loaded& loaded = loadWithConfig(options, console);
  Cpu& cpu = cpuFor(loaded, judging.machine.cpuid);
  judging.selection.requireModest(cpu);
  addRelations(judging, loaded, cpu);
  if (options.script) {
    const Plan plan = planFor(cpu, judging, true);
    if (plan.groups.empty()) throw Refusal("nothing to count: no metric without an error needs an event");
    console.out << recordingScript(cpu, plan, options.systemWide);
    return Clean;
  }

  Judge judge(cpu, judging);
  Report report{.perf = cpu.perf->name};
  LiveJson json(writer.take("json"), console.out);
  const std::function<void(const LiveValue&)> emit = [&](const LiveValue& value) { json.add(value); };
  addCaveats(
      source->produce(cpu, judging, [&](const Block& block) { judge.judge(block, emit); }, report), report);
  std::ranges::move(judge.findings(), std::back_inserter(report.findings));
  sortFindings(report.findings);
  if (loaded.tree.provenance) loaded.tree.provenance->restore(loaded.tree, report.findings);
  applyPolicy(report, loaded.tree,
              {.judgesCounts = true,
               .options = options,
               .load = loaded.options,
               .config = loaded.config,
               .console = &console});
  summarise(judge, report);
  if (!hasZ3())
    report.remarks.emplace_back(
        "The static build does not test the conditions of proofs. Use --save, and give "
        "that file to the full build.");
  report.writePreface = [&](std::ostream& out, bool colour) {
    writeValueTable(out, cpu, judge, Palette(colour));
  };
  json.finish(judge, report);
  writer.write(report);
  if (std::ranges::all_of(judge.tallies,
                          [](const Tally& tally) { return tally.outcome == Judgement::NotMeasured; }))
    throw Refusal(fmt::format("nothing was measured: {}", !judge.tallies.empty()     ? judge.tallies[0].reason
                                                          : source->whyEmpty.empty() ? "found no metric"
                                                                                     : source->whyEmpty));
  return report.fails(options.failOn) ? Findings : Clean;
}

}  // namespace pmetric

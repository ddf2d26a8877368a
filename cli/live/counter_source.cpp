#include <fmt/format.h>

#include <cstdlib>
#include <fstream>

#include "cli/live/count_source.hpp"
#include "cli/write_file.hpp"
#include "verify/live/counting/session.hpp"
#include "verify/live/recording/recording.hpp"

namespace pmetric {
namespace {

std::string environment(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

class CounterSource : public CountSource {
 public:
  CounterSource(const Options& options, Console& console)
      : options_(options),
        console_(console),
        system_(environment("SYSFS_PATH", "/sys"),
                options.cpuid.empty() ? environment("PERF_CPUID", "") : options.cpuid) {
    machine = system_.facts(options.systemWide);
    builtInWorkload = options.command.empty();
    if (!options.save.empty()) requireVacant(console.resolve(options.save));
  }

  void produce(const Cpu& cpu, const JudgeOptions& judging, const BlockSink& sink, Report& report) override {
    std::ofstream saved;
    if (!options_.save.empty()) {
      saved.open(console_.resolve(options_.save));
      saved << RecordingHeader{judging.machine.cpuid, judging.machine.values, builtInWorkload}.text()
            << std::endl;  // NOLINT(performance-avoid-endl)
      if (!saved) throw Refusal("cannot write " + options_.save);
    }
    const auto progress = [&](size_t run, size_t runs) {
      console_.err << fmt::format("pmetric: run {} of {}{}", run, runs,
                                  console_.interactive && run < runs ? '\r' : '\n')
                   << std::flush;
    };
    console_.out.flush();
    const CountingResult result =
        count({cpu, system_, options_.systemWide, foreignness(cpu)}, planFor(cpu, judging, system_.watchdog),
              {options_.command, options_.format != "text", options_.interval / 1000.0, options_.repeats,
               options_.passes, progress},
              [&](const Block& block) {
                if (saved.is_open() && !(saved << savedRows(block) << std::flush))
                  throw Refusal("cannot write " + options_.save);
                sink(block);
              });
    if (result.userOnly)
      report.remarks.emplace_back("Only user space was counted. For the kernel too, run as root or set "
                                  "kernel.perf_event_paranoid to 1.");
    if (result.usesListedLatency)
      report.remarks.emplace_back(
          "Retirement latencies were not measured; they are the files' RetirementLatencyMean.");
    if (result.interrupted) report.remarks.emplace_back("Interrupted; these are the counts up to then.");
    if (result.failure.empty()) return;
    report.notChecked.push_back("a whole run, as " + result.failure);
    report.workloadFailed = true;
  }

 private:
  /// Another CPU's codes would be accepted here, and count something else.
  std::string foreignness(const Cpu& cpu) const {
    const Mapfile* mapfile = cpu.architecture->mapfile.get();
    const MapRow* row = mapfile != nullptr ? mapfile->rowFor(system_.id) : nullptr;
    if (cpu.cpuids.empty() || system_.id.empty() || (row != nullptr && sameTable(row->folder, cpu.folder)))
      return "";
    return fmt::format("this machine, {}, is no {}; --cpuid overrides its id", system_.id, cpu.name);
  }

  const Options& options_;
  Console& console_;
  Machine system_;
};

}  // namespace

Plan planFor(const Cpu& cpu, const JudgeOptions& judging, bool watchdog) {
  std::deque<Calculation> calculations;
  std::vector<Wish> wishes;
  MachineFacts lacking = judging.machine;
  lacking.hasEvent = [](NodeId) { return false; };
  const auto wish = [&](NodeId root, std::string_view constraint) {
    const Calculation& own = calculations.emplace_back(cpu, root, judging.machine);
    wishes.push_back({&own, constraint});
    // Only opening an event tells whether the machine has it, so the other arm of has_event is counted too.
    const Calculation& other = calculations.emplace_back(cpu, root, lacking);
    if (!std::ranges::equal(own.inputs(), other.inputs(), {}, &Calculation::Input::leaf,
                            &Calculation::Input::leaf))
      wishes.push_back({&other, constraint});
  };
  for (const Metric& metric : cpu.metrics) {
    if (judging.selection.picks(metric) && metric.expr.sound())
      wish(metric.expr.root(), metric.text(Key::MetricConstraint));
  }
  for (const CountRelation& claim : judging.claims) {
    wish(claim.root, "");
    for (const NodeId assumption : claim.assumptions) wish(assumption, "");
  }
  return planCounters(cpu, wishes, {.watchdog = watchdog, .smt = judging.machine.value("#smt_on", 1) != 0});
}

std::unique_ptr<CountSource> openCounters(const Options& options, Console& console) {
  return std::make_unique<CounterSource>(options, console);
}

}  // namespace pmetric

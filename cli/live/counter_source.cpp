#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <utility>

#include "cli/live/count_source.hpp"
#include "cli/write_file.hpp"
#include "verify/live/counting/session.hpp"
#include "verify/live/judging/needs.hpp"
#include "verify/live/recording/recording.hpp"

namespace pmetric {
namespace {

std::string environment(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

/// Is opened before the run, so that a bad path costs no run, and removed again if no counts come.
class SavedRecording {
 public:
  SavedRecording(Path path, const RecordingHeader& header)
      : path_(std::move(path)), pending_(header.text() + '\n') {
    file_.open(path_);
    requireSound();
  }
  SavedRecording(const SavedRecording&) = delete;
  SavedRecording& operator=(const SavedRecording&) = delete;
  ~SavedRecording() {
    std::error_code ignored;
    if (!pending_.empty()) std::filesystem::remove(path_, ignored);
  }

  void add(const std::string& lines) {
    file_ << std::exchange(pending_, "") << lines << std::flush;
    requireSound();
  }

 private:
  void requireSound() const {
    if (!file_) throw Refusal("cannot write " + path_.string());
  }

  Path path_;
  std::string pending_;
  std::ofstream file_;
};

class CounterSource : public CountSource {
 public:
  CounterSource(const Options& options, Console& console)
      : options_(options),
        console_(console),
        system_(environment("SYSFS_PATH", "/sys"),
                options.cpuid.empty() ? environment("PERF_CPUID", "") : options.cpuid) {
    machine = system_.facts(options.systemWide);
    builtInWorkload = options.command.empty();
    if (options.save == "-") throw Refusal("--save needs the name of a file");
    if (!options.save.empty()) requireVacant(console.resolve(options.save));
  }

  RunOutcome produce(const Cpu& cpu, const JudgeOptions& judging, const BlockSink& sink,
                     Report& /*report*/) override {
    std::optional<SavedRecording> saved;
    if (!options_.save.empty())
      saved.emplace(console_.resolve(options_.save),
                    RecordingHeader{judging.machine.cpuid, judging.machine.values, builtInWorkload});
    const auto progress = [&](size_t run, size_t runs) {
      console_.err << fmt::format("pmetric: run {} of {}{}", run, runs,
                                  console_.interactive && run < runs ? '\r' : '\n')
                   << std::flush;
    };
    console_.out.flush();
    RunOutcome outcome =
        count({cpu, system_, options_.systemWide, foreignness(cpu)}, planFor(cpu, judging, system_.watchdog),
              {options_.command, options_.format != "text", options_.interval / 1000.0, options_.repeats,
               options_.passes, progress},
              [&](const Block& block) {
                if (saved) saved->add(savedRows(block));
                sink(block);
              });
    if (saved) saved->add(savedOutcome(outcome));
    return outcome;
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

std::unique_ptr<CountSource> openCounters(const Options& options, Console& console) {
  return std::make_unique<CounterSource>(options, console);
}

}  // namespace pmetric

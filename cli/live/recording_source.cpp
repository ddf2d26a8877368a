#include <fmt/format.h>

#include <fstream>
#include <iostream>

#include "cli/live/count_source.hpp"
#include "verify/live/recording/recording.hpp"

namespace pmetric {
namespace {

class RecordingSource : public CountSource {
 public:
  RecordingSource(const Options& options, Console& console) : console_(console), name_(options.recording) {
    if (name_ != "-") file_.open(console.workingDirectory / name_);
    if (name_ != "-" && !file_)
      throw Refusal(fmt::format("cannot read {}: {}", name_, std::generic_category().message(errno)));
    reader_.emplace(name_ == "-" ? std::cin : file_, name_);
    machine = {reader_->header.literals, reader_->header.cpuid};
    builtInWorkload = reader_->header.builtInWorkload;
  }

  RunOutcome produce(const Cpu& cpu, const JudgeOptions& /*judging*/, const BlockSink& sink,
                     Report& report) override {
    bool hasRows = false;
    reader_->read([&](const Block& block) {
      hasRows = true;
      sink(block);
    });
    whyEmpty = hasRows ? fmt::format("no metric of {} has all its counts in the recording", cpu.name)
               : reader_->metricOnly ? "the recording was made with --metric-only, which prints no counts"
                                     : "the file has no counts of perf stat, which prints them to standard "
                                       "error, and none with --metric-only";
    for (const auto& [line, text] : reader_->unreadable) {
      const auto& source =
          console_.keep(std::make_unique<SourceFile>(name_, text, SourceFile::Columns::Characters, line));
      report.findings.push_back({liveRules()[static_cast<size_t>(LiveRule::UnreadableCount)].name,
                                 Severity::Warning,
                                 {source.get(), {0, static_cast<uint32_t>(text.size())}},
                                 "this looks like a count, but cannot be read",
                                 "mend the line, or remove it"});
    }
    if (reader_->unreadableLines > reader_->unreadable.size())
      report.remarks.push_back(fmt::format("In all, {} lines cannot be read.", reader_->unreadableLines));
    return reader_->outcome;
  }

 private:
  Console& console_;
  std::string name_;
  std::ifstream file_;
  std::optional<RecordingReader> reader_;
};

}  // namespace

std::unique_ptr<CountSource> openRecording(const Options& options, Console& console) {
  return std::make_unique<RecordingSource>(options, console);
}

}  // namespace pmetric

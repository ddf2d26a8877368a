#pragma once

#include <istream>
#include <map>

#include "verify/live/block.hpp"

namespace pmetric {

constexpr size_t maxRecordingLine = size_t{1} << 20U;

/// The first line of a recording of our own.
struct RecordingHeader {
  std::string cpuid;
  std::map<std::string, double> literals;
  bool builtInWorkload = false;
  /// The events that a script had perf call pmetric_0, pmetric_1 and so on.
  std::vector<std::string> names;

  std::string text() const;
};

/// The rows of a recording of our own, which are those of `perf stat -j` with a few more keys.
std::string savedRows(const Block& block);
/// Its last line.
std::string savedOutcome(const RunOutcome& outcome);

/// Reads `perf stat` output in any of its forms, holding one block at a time.
class RecordingReader {
 public:
  struct Unreadable {
    size_t line = 0;
    std::string text;
  };

  /// Refuses a recording of ours from a later version.
  RecordingReader(std::istream& in, std::string shownAs);
  void read(const BlockSink& sink);

  RecordingHeader header;
  RunOutcome outcome;
  /// The first few, and how many there are in all.
  std::vector<Unreadable> unreadable;
  size_t unreadableLines = 0;
  /// Whether it has the columns of --metric-only.
  bool metricOnly = false;

 private:
  bool nextLine();
  /// Undoes what mail makes of a character.
  void replaceInLine(std::string_view escape, char plain);
  void readHeader();
  void readOutcome();

  std::istream& in_;
  std::string shownAs_;
  std::vector<char> buffer_;
  std::string_view line_;
  size_t number_ = 0;
  bool held_ = false;
};

}  // namespace pmetric

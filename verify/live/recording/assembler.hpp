#pragma once

#include "verify/live/recording/stat_line.hpp"

namespace pmetric {

/// Gathers the lines of `perf stat` into runs and intervals, and mends what a mailer has wrapped.
class Assembler {
 public:
  /// `names` are those of the events that a script had perf call pmetric_0, pmetric_1 and so on.
  Assembler(const BlockSink& sink, const std::vector<std::string>& names) : sink_(sink), names_(names) {}

  StatLine::Kind add(std::string_view text, size_t number);
  /// Hands over the rows so far.
  void flush();

 private:
  StatLine parse(std::string_view text);
  void addRow(StatLine&& line, size_t number);

  const BlockSink& sink_;
  const std::vector<std::string>& names_;
  Block block_;
  char separator_ = 0;
  bool sawHuman_ = false;
  /// Whether the line before was not perf's.
  bool afterProse_ = false;
  std::string unquoted_;
  std::string cut_;
  bool cutWasRow_ = false;
};

}  // namespace pmetric

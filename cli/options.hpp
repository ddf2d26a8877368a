#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pmetric {

/// The command line. Each command reads the parts that it offers.
struct Options {
  std::vector<std::string> paths;
  std::vector<std::string> cpus;
  std::string cpuid;
  std::vector<std::string> metrics;
  std::string perf;
  std::string events;
  std::vector<std::string> settings;
  bool notes = false;
  std::string format = "text";
  unsigned jobs = 0;
  std::string config;
  std::string like;
  std::string failOn = "warning";

  std::vector<std::string> reports;

  std::string base;
  bool staged = false;
  bool preCommit = false;
  std::string baseline;
  bool updateBaseline = false;
  bool fix = false;
  bool dryRun = false;

  std::vector<std::string> claims;
  std::vector<std::string> assumptions;
  bool results = false;
  std::string dumpSmt;

  std::string output;
  bool inPlace = false;
  std::optional<size_t> exprEvents;
  /// The value of `--to`.
  std::string to;

  std::vector<std::string> models;
  std::string sheet;
  std::vector<std::string> columns;
  std::string encoding = "UTF-8";
  std::string into;

  bool noWatchdog = false;
  unsigned counters = 0;
  bool explain = false;

  std::vector<std::string> command;
  std::string recording;
  std::string save;
  bool script = false;
  bool systemWide = false;
  unsigned interval = 0;
  unsigned repeats = 1;
  unsigned passes = 0;

  /// The formula of `eval`, or the rule that `rules` explains.
  std::string subject;
  /// The two sides of `diff`.
  std::string before;
  std::string after;
};

}  // namespace pmetric

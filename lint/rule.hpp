#pragma once

#include <fmt/format.h>

#include <span>

#include "arch/reporter.hpp"

namespace pmetric {

struct Peers;

/// A rule sets the one check that suits it, and leaves the others null.
struct Rule {
  RuleInfo info;
  /// Called for each JSON file, whether a CPU's or an architecture's.
  void (*onFile)(const JsonFile&, const PerfVersion&, Reporter&) = nullptr;
  void (*onMetric)(const Cpu&, const Metric&, Reporter&) = nullptr;
  void (*onCpu)(const Cpu&, Reporter&) = nullptr;
  /// Called for each CPU, with those that it should be consistent with.
  void (*onPeers)(const Peers&, Reporter&) = nullptr;
  void (*onMapRow)(const Architecture&, const MapRow&, Reporter&) = nullptr;
};

/// Every lint rule, from rule_table.cpp.
std::span<const Rule* const> lintRules();

}  // namespace pmetric

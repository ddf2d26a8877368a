#pragma once

#include <ostream>

#include "arch/selection.hpp"
#include "cli/output/terminal.hpp"
#include "verify/symbolic/result.hpp"

namespace pmetric {

/// What `show -M` says about one metric.
struct Explanation {
  struct Inner {
    const Metric* metric = nullptr;
    size_t depth = 0;
    /// Whether it stands further up too, where its own inner metrics are listed.
    bool repeated = false;
  };
  struct Event {
    std::string_view name;
    std::string pmu;
    std::string encoding;
    std::string_view description;
  };

  const Cpu* cpu = nullptr;
  const Metric* metric = nullptr;
  /// The tree of inner metrics, from the top down.
  std::vector<Inner> inner;
  std::vector<Event> events;
  std::vector<std::string_view> usedBy;
  std::vector<const Result*> results;
};

/// The metrics that a formula names, each once.
std::vector<MetricId> metricsNamedBy(const Formula& formula);
std::vector<Explanation::Inner> innerTree(const Cpu& cpu, const Formula& formula);
std::vector<Explanation> explain(const Tree& tree, const Selection& selection,
                                 const std::vector<Result>& results);

void writeExplanationsText(std::ostream& out, const std::vector<Explanation>& all, const Palette& palette);
void writeExplanationsJson(std::ostream& out, const std::vector<Explanation>& all);
/// Each group with its metrics.
void writeListing(std::ostream& out, const Tree& tree, const Palette& palette);
/// The chosen metrics and all that they depend on, for Graphviz.
void writeDot(std::ostream& out, const Tree& tree, const Selection& selection);

}  // namespace pmetric

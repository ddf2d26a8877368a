#pragma once

#include "arch/calculation.hpp"
#include "arch/selection.hpp"
#include "verify/live/judging/row_index.hpp"

namespace pmetric {

/// Which rows of a block feed one formula. It holds for every block with the same rows.
struct Wiring {
  struct Source {
    /// Summed: one row, or one for each PMU that perf left unmerged. None for a time that the block gives.
    std::vector<uint32_t> rows;
    /// The other copies, which perf may have used instead.
    std::vector<uint32_t> others;
    /// For a source_count, its value.
    double fixed = NAN;
  };

  /// Null for a claim.
  const Metric* metric = nullptr;
  /// As perf prints it.
  std::string name;
  std::string scope;
  std::optional<Calculation> calculation;
  /// One for each input.
  std::vector<Source> sources;
  /// The row that prints the metric, if one does.
  uint32_t printedAt = noIndex;
  /// Why it cannot be worked out; empty if it can.
  std::string obstacle;
  /// Whether that is a count which the block lacks.
  bool lacksCount = false;
};

class Wirer {
 public:
  Wirer(const Cpu& cpu, const Block& block, const MachineFacts& machine)
      : index(cpu, block), cpu_(cpu), block_(block), machine_(machine) {}

  /// The chosen metrics that the block prints, in its order, and then others that it has the counts for.
  /// Without a selection, those others are only wanted if it prints none that we know.
  std::vector<Wiring> wireMetrics(const Selection& selection, std::set<std::string>& unknownNames) const;
  /// A formula that no row prints, from the copies that lie closest together.
  Wiring wire(NodeId root, const std::string& scope, unsigned parameter = 0) const;

  RowIndex index;

 private:
  Wiring prepare(NodeId root, const std::string& scope, unsigned parameter) const;
  void connect(Wiring& wiring, uint32_t anchor, bool sumsInstances) const;
  std::optional<Wiring> wirePrinted(uint32_t row) const;
  void wireUnprinted(const Metric& metric, bool isAsked, std::vector<Wiring>& all) const;

  const Cpu& cpu_;
  const Block& block_;
  const MachineFacts& machine_;
};

}  // namespace pmetric

#pragma once

#include "convert/rewrite/piece.hpp"
#include "convert/rewrite/rewriter.hpp"
#include "convert/rewrite/signature.hpp"

namespace pmetric {

/// The metrics of a CPU that other formulas may refer to, by signature.
class ReferableMetrics {
 public:
  explicit ReferableMetrics(const RewriteRequest& request);

  const Signature& signatureOf(NodeId node) const { return signatures_[node]; }
  const Extent& extentOf(NodeId node) const { return extents_[node]; }
  /// A metric with this signature that `user` can name without making a cycle, or null.
  const Metric* find(const Signature& signature, const Metric& user) const;
  /// Those whose formulas need no more than this one does.
  std::vector<const Metric*> within(const Signature& signature) const;

 private:
  /// References only lead down this order, as those that are there already do, so none closes a cycle.
  std::pair<double, uint32_t> orderOf(const Metric& metric) const {
    return {extents_[metric.expr.root()].nodes, metric.rank};
  }

  std::vector<Signature> signatures_;
  std::vector<Extent> extents_;
  std::unordered_map<std::bitset<512>, std::multimap<uint64_t, const Metric*>> byNeeds_;
};

}  // namespace pmetric

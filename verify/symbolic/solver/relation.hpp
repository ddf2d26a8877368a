#pragma once

#include "verify/symbolic/solver/facts.hpp"

namespace pmetric {

/// A simple relation between counts, kept as a polynomial that it says is not negative.
class Relations {
 public:
  Relations(Space& space, const Facts& facts) : space_(space), facts_(facts) {}

  /// Whether a polynomial compares two sums of counts, weighted at most by constants, literals and latencies.
  bool isSimple(const Polynomial& polynomial) const;
  /// Whether its smaller side is weighted by a latency, so that it says no more than the estimate that it
  /// came from.
  bool isEstimate(const Polynomial& polynomial) const;
  /// `smaller op larger`, with whole weights where those are small.
  NodeId statement(const Polynomial& polynomial, Op op);

  /// The facts from which a polynomial over variables is seen not to be negative, with the help of `given`.
  std::optional<std::vector<FactId>> derive(const Polynomial& polynomial,
                                            const std::vector<const Polynomial*>& given = {}) const;

 private:
  const Variable* variableOf(Atom atom) const;
  bool derive(const Polynomial& polynomial, const std::vector<const Polynomial*>& given,
              std::vector<FactId>& used, int depth, int& budget) const;

  Space& space_;
  const Facts& facts_;
};

}  // namespace pmetric

#pragma once

#include <memory>

#include "arch/cpu.hpp"
#include "verify/symbolic/result.hpp"

namespace pmetric {

class Prover;
class ScaledForms;
class Solver;

/// A formula of a CPU, times the factor that perf shows it with.
struct Shown {
  const Cpu* cpu = nullptr;
  NodeId node = noNode;
  double factor = 1;

  static Shown of(const Cpu& cpu, const Metric& metric) {
    return {&cpu, metric.expr.root(), metric.scale.factor};
  }
};

struct Comparison {
  enum class Kind : uint8_t {
    /// The same formula over the same counters, with the same factor.
    Identical,
    /// Proved to show the same value, and to be undefined for the same counts.
    Equivalent,
    Different,
    Unknown,
  };

  Kind kind = Kind::Unknown;
  /// For Different: counts under the first formula's names, and under the second's, and the values shown for
  /// them.
  Witness firstCounts;
  Witness secondCounts;
  double first = 0;
  double second = 0;
  /// For Unknown.
  std::string reason;

  bool same() const { return kind == Kind::Identical || kind == Kind::Equivalent; }
};

/// Compares formulas of one or two CPUs. It assumes that counts are not negative, that equal encodings are
/// equal, and the ranges of literals, and no other fact.
class Equivalence {
 public:
  /// Takes in every formula of the CPUs as they are now.
  Equivalence(const std::vector<const Cpu*>& cpus, Solver& solver);
  ~Equivalence();

  Comparison compare(const Shown& a, const Shown& b);
  /// Equivalent formulas nearly always have close fingerprints, and others do not; NaN if it has no usual
  /// value.
  double fingerprint(const Shown& shown);
  /// Equal for two leaves exactly when they are one counter or one literal.
  uint32_t identityOf(const Cpu& cpu, NodeId leaf);

 private:
  NodeId shownNode(const Shown& shown);

  std::unique_ptr<Prover> prover_;
  std::unique_ptr<ScaledForms> forms_;
};

}  // namespace pmetric

#pragma once

#include "arch/topdown.hpp"
#include "verify/symbolic/knowledge.hpp"
#include "verify/symbolic/result.hpp"
#include "verify/symbolic/solver/prover.hpp"
#include "verify/symbolic/solver/signs.hpp"

namespace pmetric {

/// A statement of the user's, bound on one CPU.
struct Assumed {
  const Statement* statement;
  NodeId node;
};

/// One CPU's formulas in a prover, with every fact that applies to them.
class Workbench {
 public:
  /// Whether a built-in fact may bring in events that no root has, and with them further facts.
  enum class Reach : uint8_t { Near, Far };

  /// `roots` are the nodes of the CPU's graph that will be asked about. Refuses assumptions that cannot all
  /// hold.
  Workbench(Cpu& model, const std::vector<NodeId>& roots, const std::vector<Assumed>& assumed, Solver& solver,
            Reach reach);

  /// The prover's copy of a node of the CPU's graph; noNode if it is too large.
  NodeId copyOf(NodeId node) { return space.import(cpu, node); }

  /// A refutation from counts at which `breach` holds. The witness names what `shown`, nodes of the CPU's
  /// graph, depend on, and the value is that of the first. Unknown if there are no whole counts.
  Result refuted(NodeId breach, const Prover::Outcome& outcome, const std::vector<NodeId>& shown,
                 std::string detail);
  /// Adds facts to those that a result shows.
  void cite(Result& result, const std::vector<FactId>& used) const;
  /// Cites a derivation's facts, and the equations and equal encodings that the algebra has used on `node`.
  void cite(Result& result, const Derivation& derivation, NodeId node) const;
  /// A node under each setting of its switches that the assumptions allow. Cites those that rule one out.
  std::vector<Case> allowedCases(NodeId node, Result& result);
  /// Holds where every count that a node depends on is above zero.
  NodeId allPositive(NodeId node);

  const Cpu& cpu;
  TopdownTree topdown{cpu};
  Prover prover;
  Space& space = prover.space;
  Relations relations{space, prover.facts};
  Signs signs{space, prover.algebra, prover.facts, false};
  /// For sums that are only claimed where no denominator is zero.
  Signs signsWhereDefined{space, prover.algebra, prover.facts, true};

 private:
  void addBuiltInFacts(Cpu& model, Reach reach);
  void requireConsistent();

  bool hasAssumptions_ = false;
};

/// A statement bound in each scope of a CPU that has all of its names. `fault` gets the reason if none has.
std::vector<std::pair<std::string_view, NodeId>> bindStatement(Cpu& cpu, const Statement& statement,
                                                               std::string* fault = nullptr);

/// The counts of a point under the names that some nodes of a CPU's graph give them.
void addToWitness(Witness& witness, Space& space, const Cpu& cpu, const std::vector<NodeId>& nodes,
                  const Point& point);

}  // namespace pmetric

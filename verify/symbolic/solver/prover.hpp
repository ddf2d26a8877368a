#pragma once

#include "verify/symbolic/solver/facts.hpp"
#include "verify/symbolic/solver/solver.hpp"

namespace pmetric {

/// Decides whether a statement holds for any counts that the facts allow.
class Prover {
 public:
  using Status = Solver::Status;
  struct Outcome {
    Status status = Status::Unknown;
    /// For Found: whole counts at which the statement holds in perf's own arithmetic. Absent if the solver's
    /// counts are fractions that no whole ones stand in for.
    std::optional<Point> point;
    /// For Impossible, the facts that this rests on.
    std::vector<FactId> facts;
    std::string reason;
  };

  explicit Prover(Solver& solver) : solver_(solver) {}

  /// By search alone, which can find counts but never rule them out.
  std::optional<Point> sample(NodeId statement, size_t steps = searchSteps);
  /// By the solver alone.
  Outcome solve(NodeId statement, unsigned budget = Solver::briefly);
  Outcome solveGiven(NodeId statement, const std::vector<FactId>& given, unsigned budget);
  /// By search, and then by the solver.
  Outcome find(NodeId statement, unsigned budget = Solver::briefly);
  /// The same for a statement about ordinary counts. Later searches start from what it finds, which spares a
  /// metric the work that its inner metrics took.
  Outcome findUsual(NodeId statement);
  void startFrom(const Point& point);
  /// Small counts at which the statement still holds.
  Point shrunk(NodeId statement, const Point& point);
  /// Drops each fact without which the statement is still impossible.
  std::vector<FactId> neededFacts(NodeId statement, std::vector<FactId> given, unsigned budget);

  Space space;
  Algebra algebra{space};
  Facts facts{space, algebra};
  /// Names the queries that follow, for --dump-smt.
  std::string topic;

 private:
  static constexpr size_t searchSteps = 6000;

  NodeId withFacts(NodeId statement, const std::vector<FactId>& given);
  /// A statement with the facts that restrict it; nothing if those are too many.
  std::optional<Query> queryFor(NodeId statement);
  Solver::Answer ask(const Query& query, unsigned budget, bool wholeNumbers);

  Solver& solver_;
  size_t asked_ = 0;
  /// By variable; 0 where there is none yet.
  std::vector<double> usual_;
};

}  // namespace pmetric

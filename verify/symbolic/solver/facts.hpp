#pragma once

#include "verify/symbolic/solver/algebra.hpp"

namespace pmetric {

using FactId = uint32_t;

/// A statement that holds for all real counts.
struct Fact {
  NodeId statement = noNode;
  std::string origin;
  /// Whether the user gave it, so that it may contradict others.
  bool assumed = false;
  std::vector<VariableId> variables;
  /// Polynomials that it says are not negative, if it is that simple.
  std::vector<Polynomial> notNegative;
  /// For `sum <= sum`: the variables on each side. Otherwise both are empty.
  std::vector<VariableId> smaller;
  std::vector<VariableId> larger;
};

/// The facts of one space.
class Facts {
 public:
  static constexpr std::string_view refusal = "its counts are tied to more than 500 facts";

  Facts(Space& space, Algebra& algebra) : space_(space), algebra_(algebra) {}

  void add(NodeId statement, std::string origin, bool assumed = false);
  /// Call once, after the last `add` and before the algebra is used for anything else.
  void finish();

  const std::vector<Fact>& all() const { return facts_; }
  const Fact& operator[](FactId id) const { return facts_[id]; }
  const std::vector<FactId>& mentioning(VariableId variable) const;
  /// The facts that restrict some variables. Any values that meet these can be extended to meet all.
  /// Nothing if they are too many.
  std::optional<std::vector<FactId>> restricting(const std::vector<VariableId>& variables) const;
  /// The equations that the algebra has used to write these variables in terms of others.
  std::vector<FactId> substitutedInto(const std::vector<VariableId>& variables) const;

 private:
  static constexpr size_t mostRestricting = 500;

  void analyse(Fact& fact);

  Space& space_;
  Algebra& algebra_;
  std::vector<Fact> facts_;
  std::vector<std::vector<FactId>> byVariable_;
  std::map<VariableId, FactId> substituted_;
};

}  // namespace pmetric

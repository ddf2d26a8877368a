#pragma once

#include "verify/symbolic/workbench.hpp"

namespace pmetric {

/// The rule of a claim that is refuted or left unknown.
extern const RuleInfo unprovedClaim;

/// Decides a claim, given as a node of the CPU's graph, from facts and assumptions alone.
/// Refuses one that is defined for no counts that those allow.
Result decideClaim(Workbench& bench, const Statement& claim, NodeId node);

}  // namespace pmetric

#pragma once

#include "lint/rule.hpp"

namespace pmetric {

// Parsing and linking record what is wrong with a formula. These turn one kind of record into findings.
void reportProblems(FormulaProblem::Kind kind, const Metric& metric, Reporter& report);
void reportNameFaults(NameFault::Kind kind, const Metric& metric, Reporter& report);

/// Calls `visit` with each event that a metric's formula opens and that has no fault, and with its place.
void forEachCounter(const Cpu& cpu, const Metric& metric,
                    const std::function<void(const Counter&, Location)>& visit);

template <FormulaProblem::Kind Kind>
void problemsOfKind(const Cpu& /*cpu*/, const Metric& metric, Reporter& report) {
  reportProblems(Kind, metric, report);
}

template <NameFault::Kind Kind>
void nameFaultsOfKind(const Cpu& /*cpu*/, const Metric& metric, Reporter& report) {
  reportNameFaults(Kind, metric, report);
}

}  // namespace pmetric

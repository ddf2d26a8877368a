#pragma once

#include "lint/rule.hpp"

namespace pmetric {

// Parsing and linking record what is wrong with a formula. These turn one kind of record into findings.
void reportProblems(FormulaProblem::Kind kind, const Metric& metric, Reporter& report);
void reportNameFaults(NameFault::Kind kind, const Metric& metric, Reporter& report);

template <FormulaProblem::Kind Kind>
void problemsOfKind(const Cpu& /*cpu*/, const Metric& metric, Reporter& report) {
  reportProblems(Kind, metric, report);
}

template <NameFault::Kind Kind>
void nameFaultsOfKind(const Cpu& /*cpu*/, const Metric& metric, Reporter& report) {
  reportNameFaults(Kind, metric, report);
}

}  // namespace pmetric

#include "lint/formula_faults.hpp"

namespace pmetric {
namespace {

/// Past this, more findings on one formula tell its author nothing new.
constexpr size_t mostPerFormula = 20;

void add(const Metric& metric, const Formula& formula, Span span, const auto& fault, Reporter& report) {
  const Location where = formula.field->where(span);
  const bool inThreshold = &formula == &metric.threshold;
  Finding& finding = report.add(
      where, metric, inThreshold ? "in the threshold, " + fault.message : fault.message, fault.advice);
  if (fault.fix) finding.fix = Edit{where, escapeJson(*fault.fix)};
}

}  // namespace

void reportProblems(FormulaProblem::Kind kind, const Metric& metric, Reporter& report) {
  for (const Formula* formula : {&metric.expr, &metric.threshold}) {
    if (!formula->syntax) continue;
    const Syntax& syntax = *formula->syntax;
    const auto& error = syntax.error ? syntax.error : formula->abandoned;
    if (error && error->kind == kind) add(metric, *formula, error->span, *error, report);
    for (size_t at = 0; at < std::min(syntax.repairs.size(), mostPerFormula); ++at) {
      if (syntax.repairs[at].kind == kind)
        add(metric, *formula, syntax.repairs[at].span, syntax.repairs[at], report);
    }
  }
}

void forEachCounter(const Cpu& cpu, const Metric& metric,
                    const std::function<void(const Counter&, Location)>& visit) {
  const Formula& formula = metric.expr;
  for (SymbolId id = 0; id < formula.bindings.size(); ++id) {
    const Binding& binding = formula.bindings[id];
    if (binding.leaf == noNode || !binding.needed || binding.fault ||
        formula.syntax->symbols[id].op != Op::Name)
      continue;
    visit(cpu.counterAt(binding.leaf), formula.field->where(formula.syntax->symbolSpans[id]));
  }
}

void reportNameFaults(NameFault::Kind kind, const Metric& metric, Reporter& report) {
  for (const Formula* formula : {&metric.expr, &metric.threshold}) {
    size_t reported = 0;
    for (SymbolId id = 0; id < formula->bindings.size(); ++id) {
      const auto& fault = formula->bindings[id].fault;
      if (fault && fault->kind == kind && reported++ < mostPerFormula)
        add(metric, *formula, formula->syntax->symbolSpans[id], *fault, report);
    }
  }
}

}  // namespace pmetric

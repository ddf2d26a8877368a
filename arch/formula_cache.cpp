#include "arch/formula_cache.hpp"

namespace pmetric {

std::shared_ptr<const Syntax> FormulaCache::syntaxOf(const Field& field) {
  const bool isExpr = field.key == Key::MetricExpr;
  auto& known = isExpr ? expressions_ : thresholds_;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = known.find(field.text); found != known.end()) return found->second;
  }
  auto syntax = std::make_shared<const Syntax>(
      parse(field.text, isExpr ? Dialect::MetricExpr : Dialect::RunTime, perf_));
  const std::scoped_lock lock(mutex_);
  return known.try_emplace(syntax->text, syntax).first->second;
}

}  // namespace pmetric

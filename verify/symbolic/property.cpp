#include "verify/symbolic/property.hpp"

#include <algorithm>

namespace pmetric {
namespace property {
extern const Property runLength, scale, notConstant, armsTaken, threshold, topdownSum, topdownChildren, range,
    defined;
}  // namespace property

std::span<const Property* const> properties() {
  using namespace property;
  static constexpr std::array table{&runLength,  &scale,           &notConstant, &armsTaken, &range,
                                    &topdownSum, &topdownChildren, &threshold,   &defined};
  return table;
}

Result refutedAnywhere(Workbench& bench, const Metric& metric, NodeId value, std::string detail) {
  const NodeId usual = bench.space.both(bench.allPositive(value), bench.space.isDefined(value));
  const auto point = bench.prover.sample(usual, 500);
  if (!point) return {Verdict::Refuted, std::move(detail)};
  return bench.refuted(usual, {Prover::Status::Found, point}, {metric.expr.root()}, std::move(detail));
}

NodeId assumeRelations(Workbench& bench, const Derivation& derivation, const Setting& setting,
                       Result& result) {
  std::vector<const Polynomial*> kept;
  kept.reserve(derivation.relations.size());
  for (const FactorId id : derivation.relations) kept.push_back(&bench.prover.algebra.factor(id));
  NodeId all = bench.space.number(1);
  for (size_t at = kept.size(); at-- > 0;) {
    std::vector<const Polynomial*> others = kept;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(at));
    if (const auto facts = others.empty() ? std::nullopt : bench.relations.derive(*kept[at], others)) {
      bench.cite(result, *facts);
      kept = std::move(others);
    }
  }
  for (size_t at = 0; at < kept.size(); ++at) {
    const auto opposite =
        std::ranges::find_if(kept, [&](const Polynomial* other) { return other->plus(*kept[at]).isZero(); });
    const bool isEquation = opposite != kept.end();
    if (isEquation && opposite < kept.begin() + static_cast<std::ptrdiff_t>(at)) continue;
    const NodeId statement = bench.relations.statement(*kept[at], isEquation ? Op::Equal : Op::LessEqual);
    result.assumptions.push_back({bench.space.print(statement, SIZE_MAX), bench.space.describe(setting)});
    result.restatesClaim = result.restatesClaim || (!isEquation && bench.relations.isEstimate(*kept[at]));
    all = bench.space.both(all, isEquation ? statement : bench.relations.statement(*kept[at], Op::Less));
  }
  return all;
}

void mergeAssumptions(Result& result, size_t cases) {
  std::vector<Result::Assumption> merged;
  for (const Result::Assumption& assumption : result.assumptions) {
    if (std::ranges::find(merged, assumption.text, &Result::Assumption::text) != merged.end()) continue;
    std::vector<std::string_view> settings;
    for (const Result::Assumption& other : result.assumptions) {
      if (other.text == assumption.text) settings.push_back(other.when);
    }
    const bool always = settings.size() >= cases || std::ranges::find(settings, "") != settings.end();
    merged.push_back({assumption.text, always ? "" : fmt::format("{}", fmt::join(settings, "; or "))});
  }
  result.assumptions = std::move(merged);
}

}  // namespace pmetric

#include <array>

#include "lint/rule.hpp"

// To add a rule, copy a file in rules/ and name its Rule here.
// clang-format off
#define PMETRIC_RULES(RULE) \
  RULE(breaksCSource) \
  RULE(buildChanges) \
  RULE(buildRejects) \
  RULE(buildRepairs) \
  RULE(constantCondition) \
  RULE(contradictingName) \
  RULE(copiedFormula) \
  RULE(dependencyCycle) \
  RULE(droppedCharacter) \
  RULE(duplicateEncoding) \
  RULE(duplicateEvent) \
  RULE(duplicateMetric) \
  RULE(incompleteEntry) \
  RULE(invalidJson) \
  RULE(invalidNumber) \
  RULE(invertedRatio) \
  RULE(malformedEvent) \
  RULE(malformedGroup) \
  RULE(malformedName) \
  RULE(malformedScaleUnit) \
  RULE(mapfilePattern) \
  RULE(mapfileRow) \
  RULE(mergedTerm) \
  RULE(missingFactor) \
  RULE(missingMask) \
  RULE(notInDriver) \
  RULE(oddOneOut) \
  RULE(oneSidedModifier) \
  RULE(percentScale) \
  RULE(repeatedGroup) \
  RULE(repeatedKey) \
  RULE(repeatedOperand) \
  RULE(similarGroup) \
  RULE(slotWidth) \
  RULE(syntaxError) \
  RULE(termTooWide) \
  RULE(thresholdIgnoresMetric) \
  RULE(tooManyEvents) \
  RULE(undescribedGroup) \
  RULE(unitDescription) \
  RULE(unitLabel) \
  RULE(unitScale) \
  RULE(unknownEvent) \
  RULE(unknownKey) \
  RULE(unknownLiteral) \
  RULE(unknownMetric) \
  RULE(unknownModifier) \
  RULE(unknownPmu) \
  RULE(unknownStandardEvent) \
  RULE(unknownTerm) \
  RULE(unknownValue) \
  RULE(unlistedEvent) \
  RULE(unmappedCpu) \
  RULE(uselessGuard) \
  RULE(wrongCase) \
  RULE(wrongPmu) \
  RULE(wrongType)
// clang-format on

namespace pmetric {
namespace rules {
#define PMETRIC_DECLARE(name) extern const Rule name;
PMETRIC_RULES(PMETRIC_DECLARE)
}  // namespace rules

std::span<const Rule* const> lintRules() {
#define PMETRIC_ADDRESS(name) &rules::name,
  static constexpr std::array table{PMETRIC_RULES(PMETRIC_ADDRESS)};
  return table;
}

}  // namespace pmetric

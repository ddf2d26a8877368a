#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace pmetric {

/// The keys of an entry that our code asks for by name. The table in keys.cpp has them first, in this
/// order, and then the other keys that perf's trees use.
enum class Key : uint8_t {
  EventName,
  EventCode,
  ExtSel,
  ConfigCode,
  EventidCode,
  LegacyConfigCode,
  LegacyCacheCode,
  UMask,
  MSRIndex,
  MSRValue,
  Filter,
  Unit,
  Compat,
  ArchStdEvent,
  ScaleUnit,
  Deprecated,
  Errata,
  BriefDescription,
  PublicDescription,
  MetricName,
  MetricExpr,
  MetricGroup,
  MetricThreshold,
  MetricConstraint,
  MetricgroupNoGroup,
  DefaultMetricgroupName,
  AggregationMode,
  Counter,
  CountersNumFixed,
  CountersNumGeneric,
  Unknown = 255,
};

/// How pmu-events/jevents.py reads a key's value.
enum class ValueForm : uint8_t {
  Text,
  Description,
  /// A Python integer; for EventCode and MSRIndex, the first of a list.
  Code,
  /// Decimal, or hexadecimal after a small "0x". Becomes a term of the event.
  Term,
  /// "0" or "1".
  Flag,
  /// Any JSON value.
  Unread,
};

struct KeyInfo {
  std::string_view name;
  ValueForm form = ValueForm::Text;
  std::string_view term;
  /// The first release that reads the key, as in PerfVersion::release.
  int since = 0;
};

/// Indexed by Key.
std::span<const KeyInfo> knownKeys();
/// Not for Key::Unknown.
inline const KeyInfo& infoOf(Key key) {
  return knownKeys()[static_cast<size_t>(key)];
}
Key keyNamed(std::string_view name);

}  // namespace pmetric

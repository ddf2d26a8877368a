#pragma once

#include <string>
#include <string_view>

namespace pmetric {

/// What the label of a ScaleUnit says about the number that is printed.
struct Unit {
  enum class Kind : uint8_t {
    /// No label, or one that we do not understand.
    Unknown,
    Percent,
    /// So many per thousand of something, as in MPKI.
    PerThousand,
    /// So many per instruction, cycle, branch or the like.
    PerItem,
    Bytes,
    Time,
    Frequency,
    /// Clock cycles: a latency or a total.
    Cycles,
    Count,
  };

  Kind kind = Kind::Unknown;
  bool perSecond = false;
  /// Bytes, seconds, hertz or items in one of this unit: 1e6 for MB, 1e-9 for ns.
  double size = 1;
  /// What stands below the line, in lower case: "slots" for "percent of slots", "instr" for "per_instr".
  std::string per;

  /// Whether a longer run must leave the number as it is.
  bool isIntensive() const;
  /// Whether it is one of bytes, time, frequency or cycles.
  bool isMeasure() const { return kind >= Kind::Bytes && kind <= Kind::Cycles; }
};

Unit unitLabelled(std::string_view label);

/// A metric's ScaleUnit: perf multiplies the value by the leading number, only when printing.
struct ScaleUnit {
  static ScaleUnit parse(std::string_view text);

  /// 1 without a ScaleUnit, and 0 for one that starts with no number.
  double factor = 1;
  bool hasNumber = false;
  std::string_view label;
  Unit unit;

  bool isPercent() const { return unit.kind == Unit::Kind::Percent; }
};

}  // namespace pmetric

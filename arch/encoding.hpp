#pragma once

#include <optional>

#include "arch/cpu.hpp"

namespace pmetric {

/// The terms that say what a counter counts. Terms that are zero, or that only name or sample it, are left
/// out.
class Encoding {
 public:
  using Terms = std::vector<std::pair<std::string, uint64_t>>;

  /// perf ORs a term into one that is already set (util/pmu.c).
  void merge(std::string_view term, uint64_t value);
  uint64_t get(std::string_view term) const;
  Encoding without(std::string_view term) const;
  /// Sorted by name.
  const Terms& terms() const { return terms_; }
  /// "event=0xc4,umask=0x20"
  std::string text() const;

  auto operator<=>(const Encoding&) const = default;

 private:
  Terms terms_;
};

/// The term that an MSRIndex stands for, or nothing.
std::string_view termOfRegister(uint64_t index);

/// Nothing if the files do not give it, or give it wrongly.
std::optional<Encoding> encodingOf(const Event& event, const PerfVersion& perf);
/// Equal for events whose entries give the same terms. Far cheaper than the encoding, to sift many events.
uint64_t encodingHash(const Event& event);
/// The event's encoding with the formula's terms merged in. Nothing if only the kernel knows it.
std::optional<Encoding> encodingOf(const Counter& counter, const Cpu& cpu);

}  // namespace pmetric

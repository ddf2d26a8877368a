#pragma once

#include "arch/kernel.hpp"
#include "grammar/perf_version.hpp"

namespace pmetric {

/// What the kernel's drivers offer on one CPU. Where a PMU is named, `defaultCore` means the core PMU.
class Drivers {
 public:
  enum class Offer : uint8_t {
    /// No driver of this PMU has such a name.
    Never,
    /// The driver has it, but for none of this CPU's models.
    OnOtherModels,
    Offered,
  };

  Drivers() = default;
  /// An empty `architecture` takes in every driver.
  Drivers(const Kernel& kernel, std::string_view architecture, const std::vector<std::string>& cpuids,
          const PerfVersion& perf);

  /// The rows that hold for any model of the architecture.
  const std::vector<const KernelPmu*>& general() const { return general_; }
  std::vector<const KernelPmu*> rowsFor(std::string_view pmu) const;

  Offer event(std::string_view pmu, std::string_view name) const;
  Offer term(std::string_view pmu, std::string_view name) const;
  /// Whether any row lists the PMU's terms.
  bool knowsTerms(std::string_view pmu) const;
  /// The terms that this CPU's PMU has, space-separated.
  std::string termNames(std::string_view pmu) const;
  /// The width of a term in bits, or 0 if it is not known.
  int width(std::string_view pmu, std::string_view term) const;
  /// The number of general counters, or 0 if it is not known.
  int counters(std::string_view pmu) const;
  /// The event code behind a generic name such as `cycles`.
  std::optional<uint64_t> genericCode(std::string_view name) const;

 private:
  std::vector<const KernelPmu*> general_;
  /// The rows that take in every model of this CPU.
  std::vector<const KernelPmu*> exact_;
  bool knowsArchitecture_ = false;
};

}  // namespace pmetric

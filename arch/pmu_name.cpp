#include "arch/pmu_name.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "grammar/text.hpp"

namespace pmetric {
namespace {

/// Whether `instance` is `family`, perhaps with a number: decimal, or of three or more hex digits.
bool isInstanceOf(std::string_view instance, std::string_view family) {
  if (!instance.starts_with(family)) return false;
  std::string_view suffix = instance.substr(family.size());
  if (suffix.size() > 1 && suffix[0] == '_') suffix.remove_prefix(1);
  return std::ranges::all_of(suffix, isDigit) ||
         (suffix.size() >= 3 && std::ranges::all_of(suffix, isHexDigit));
}

}  // namespace

std::string pmuOfUnit(std::string_view unit, const PerfVersion& perf) {
  static constexpr auto renamed = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"", defaultCore},
      {"CBO", "uncore_cbox"},
      {"SBO", "uncore_sbox"},
      {"QPI LL", "uncore_qpi"},
      {"UPI LL", "uncore_upi"},
      {"iMPH-U", "uncore_arb"},
      {"CPU-M-CF", "cpum_cf"},
      {"CPU-M-SF", "cpum_sf"},
      {"PAI-CRYPTO", "pai_crypto"},
      {"L3PMC", "amd_l3"},
      {"DFPMC", "amd_df"},
  });
  constexpr std::string_view unchanged =
      "cpu_core cpu_atom imx8_ddr hisi_sicl,cpa hisi_sccl,ddrc hisi_sccl,hha hisi_sccl,l3c";
  for (const auto& [from, to] : renamed) {
    if (unit == from) return std::string(to);
  }
  if (!listed(unchanged, unit) && !listed(perf.laterUnits, unit)) return "uncore_" + lower(unit);
  return std::string(unit == "PAI-EXT" ? "pai_ext" : unit == "UMCPMC" ? "amd_umc" : unit);
}

bool isHybridCore(std::string_view pmu) {
  return listed("cpu_core cpu_atom cpu_lowpower", withoutUncorePrefix(pmu));
}

bool isCorePmu(std::string_view pmu) {
  return pmu == defaultCore || isHybridCore(pmu);
}

std::string_view shownPmu(std::string_view pmu) {
  return pmu == defaultCore ? "" : pmu;
}

std::string coreSuffix(std::string_view pmu) {
  return isHybridCore(pmu) ? " (" + std::string(pmu) + ")" : "";
}

std::string_view withoutUncorePrefix(std::string_view pmu) {
  return pmu.starts_with("uncore_") ? pmu.substr(7) : pmu;
}

bool namesPmu(std::string_view written, std::string_view pmu) {
  written = withoutUncorePrefix(written);
  pmu = withoutUncorePrefix(pmu);
  if (contains(pmu, ",")) {
    // "hisi_sccl,l3c" stands for hisi_sccl1_l3c0 and its like.
    const size_t comma = pmu.find(',');
    return written.starts_with(pmu.substr(0, comma)) &&
           contains(written.substr(comma), pmu.substr(comma + 1));
  }
  if (contains(pmu, "*")) return matchesGlob(std::string(pmu), written);
  return isInstanceOf(written, pmu) || isInstanceOf(pmu, written);
}

bool matchesGlob(const std::string& pattern, std::string_view text) {
  return fnmatch(pattern.c_str(), std::string(text).c_str(), 0) == 0;
}

}  // namespace pmetric

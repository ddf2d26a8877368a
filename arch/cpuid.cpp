#include "arch/cpuid.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/text.hpp"

namespace pmetric {
namespace {

/// The variant and revision fields of Arm's MIDR register.
constexpr uint64_t armRevisionBits = 0x00f0000f;

std::optional<uint64_t> parseMidr(std::string_view text) {
  return parseInteger(lower(text).starts_with("0x") ? std::string(text) : "0x" + std::string(text));
}

/// Whether a text is a number as printf would write it with these digits and no padding.
bool isUnpadded(std::string_view text, std::string_view digits) {
  return !text.empty() && text.find_first_not_of(digits) == std::string_view::npos &&
         (text[0] != '0' || text.size() == 1);
}

constexpr std::string_view upperHex = "0123456789ABCDEF";
constexpr std::string_view lowerHex = "0123456789abcdef";

bool isPadded(std::string_view text, std::string_view prefix, size_t width) {
  return text.starts_with(prefix) && text.size() == prefix.size() + width &&
         text.find_first_not_of(lowerHex, prefix.size()) == std::string_view::npos;
}

}  // namespace

CpuidPattern::CpuidPattern(std::string_view architecture, std::string text, const PerfVersion& perf)
    : architecture_(architecture), text_(std::move(text)), perf_(&perf) {
  if (architecture != "arm64" || !perf.matchesArmRevision) regex_.emplace(text_);
}

std::string CpuidPattern::error() const {
  if (regex_) return regex_->error();
  return parseMidr(text_) ? "" : "on arm64 it must be a hexadecimal number";
}

bool CpuidPattern::namesStepping() const {
  return std::ranges::count(text_, '-') == 3;
}

bool CpuidPattern::matches(std::string cpuid) const {
  if (architecture_ == "arm64") {
    const auto id = parseMidr(cpuid);
    if (!id) return false;
    if (regex_) return regex_->matches(fmt::format("{:#018x}", *id & ~armRevisionBits));
    const auto row = parseMidr(text_);
    return row && ((*id ^ *row) & ~armRevisionBits) == 0 &&
           (*id & armRevisionBits) >= (*row & armRevisionBits);
  }
  if (architecture_ == "x86") {
    const bool hasStepping = std::ranges::count(cpuid, '-') == 3;
    if (namesStepping() && !hasStepping) return false;
    if (!namesStepping() && hasStepping) cpuid.resize(cpuid.rfind('-'));
  }
  return regex_ && regex_->matches(cpuid);
}

bool CpuidPattern::isPrintable(std::string_view cpuid) const {
  const auto parts = split(cpuid, '-');
  if (architecture_ == "x86") {
    return parts.size() == (namesStepping() ? 4 : 3) && isUnpadded(parts[1], upperHex.substr(0, 10)) &&
           isUnpadded(parts[2], upperHex) && parts[2].size() <= 2 &&
           (parts.size() == 3 || (isUnpadded(parts[3], upperHex) && parts[3].size() == 1));
  }
  if (architecture_ == "riscv") {
    return parts.size() == 3 && std::ranges::all_of(parts, [](std::string_view part) {
             return part.starts_with("0x") && isUnpadded(part.substr(2), lowerHex);
           });
  }
  if (architecture_ == "powerpc") return isPadded(cpuid, perf_->prefixesPowerId ? "0x" : "", 8);
  return architecture_ != "arm64" || isPadded(cpuid, "0x", 16);
}

std::vector<std::string> CpuidPattern::samples() const {
  if (!error().empty()) return {};
  if (!regex_) {
    const uint64_t midr = parseMidr(text_).value_or(0);
    return midr >> 32U == 0 ? std::vector{fmt::format("{:#018x}", midr)} : std::vector<std::string>();
  }
  std::vector<std::string> ids;
  // A '.' may be meant as a digit or as a separator.
  for (const char any : contains(text_, ".") ? "1-" : std::string_view("1")) {
    for (std::string& id : sampleMatches(text_, architecture_ == "x86" ? upperHex : lowerHex, any)) {
      if (isPrintable(id)) ids.push_back(std::move(id));
    }
  }
  // Open-ended patterns can reach a valid id by more repeats than were sampled.
  const bool openEnded =
      contains(text_, ".*") || contains(text_, ".+") ||
      (architecture_ != "x86" && architecture_ != "riscv" && text_.find_first_of("*+") != std::string::npos);
  if (ids.empty() && openEnded) ids.push_back(text_);
  return ids;
}

std::string_view CpuidPattern::idForm() const {
  if (architecture_ == "x86") {
    return "perf prints ids as GenuineIntel-6-8F-4, with the family in decimal and the rest in upper-case "
           "hex without padding; "
           "it keeps the stepping only for a pattern with exactly three '-', those in brackets included";
  }
  if (architecture_ == "riscv")
    return "perf prints ids as 0x489-0x8000000000000007-0x0, in lower-case hex without padding";
  if (architecture_ == "arm64") return "write the 32-bit MIDR as 0x00000000410fd490";
  return perf_->prefixesPowerId ? "perf prints ids as 0x00800200" : "perf prints ids as 00800200";
}

std::string_view architectureOfId(std::string_view cpuid) {
  if (cpuid.starts_with("GenuineIntel") || cpuid.starts_with("AuthenticAMD") ||
      cpuid.starts_with("HygonGenuine"))
    return "x86";
  if (contains(cpuid, "IBM")) return "s390";
  if (cpuid.starts_with("0x") && contains(cpuid, "-0x")) return "riscv";
  // A MIDR has 0xf in its architecture field, which no POWER version has there.
  const bool isMidr = cpuid.starts_with("0x00000000") ||
                      (cpuid.size() == 10 && !cpuid.starts_with("0x00") && toLower(cpuid[5]) == 'f');
  return isMidr ? "arm64" : "";
}

}  // namespace pmetric

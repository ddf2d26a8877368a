#include "lint/baseline.hpp"

#include <fmt/format.h>

#include "arch/json_file.hpp"

namespace pmetric {
namespace {

constexpr int64_t formatVersion = 1;
constexpr std::array<std::string_view, 4> keyNames{"rule", "cpu", "pmu", "name"};

/// JSON's escapes are TOML's too, but TOML also needs one for DEL.
std::string escapeToml(std::string_view text) {
  std::string escaped;
  for (const char c : escapeJson(text)) escaped += c == '\x7f' ? "\\u007f" : std::string(1, c);
  return escaped;
}

}  // namespace

Baseline::Baseline(const Toml& file) {
  if (file["version"].integer() != formatVersion)
    file.refuse(fmt::format("this is not a baseline of version {}", formatVersion));
  file.allowOnly("version finding");
  for (const Toml& row : file["finding"].items()) {
    row.allowOnly("rule cpu pmu name count");
    counts_[{row.required("rule"), row["cpu"].text(), row["pmu"].text(), row["name"].text()}] +=
        row["count"] ? std::max<int64_t>(row["count"].integer(), 0) : 1;
  }
}

Baseline::Key Baseline::keyOf(const Finding& finding) {
  return {std::string(finding.rule), finding.cpu, finding.pmu, finding.name};
}

size_t Baseline::absorb(std::vector<Finding>& findings, const Coverage& covered, size_t& stale) const {
  std::map<Key, size_t> left = counts_;
  const size_t absorbed = std::erase_if(findings, [&](const Finding& finding) {
    const auto found = finding.severity == Severity::Note ? left.end() : left.find(keyOf(finding));
    if (found == left.end() || found->second == 0) return false;
    --found->second;
    return true;
  });
  for (const auto& [key, count] : left) stale += covered(key[0], key[1]) ? count : 0;
  return absorbed;
}

void Baseline::update(const std::vector<Finding>& findings, const Coverage& covered) {
  std::erase_if(counts_, [&](const auto& entry) { return covered(entry.first[0], entry.first[1]); });
  std::map<Key, size_t> now;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::Note) ++now[keyOf(finding)];
  }
  for (const auto& [key, count] : now) counts_[key] = count;
}

std::string Baseline::text() const {
  std::string text = fmt::format(
      "# Known findings. 'pmetric check --update-baseline' records and prunes them.\nversion = {}\n",
      formatVersion);
  for (const auto& [key, count] : counts_) {
    text += "\n[[finding]]\n";
    for (size_t at = 0; at < key.size(); ++at) {
      if (!key[at].empty()) text += fmt::format("{} = \"{}\"\n", keyNames[at], escapeToml(key[at]));
    }
    if (count != 1) text += fmt::format("count = {}\n", count);
  }
  return text;
}

}  // namespace pmetric

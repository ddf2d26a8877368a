#pragma once

#include <map>
#include <optional>

#include "arch/file_system.hpp"
#include "arch/toml.hpp"
#include "grammar/finding.hpp"

namespace pmetric {

/// The rule of a waiver that no longer waives anything.
extern const RuleInfo unusedWaiver;

/// A team's say on findings: how grave each rule is where, and which findings are accepted.
class Policy {
 public:
  struct Waiver {
    /// All but the rule may be globs; empty matches anything.
    std::string rule;
    std::string cpu;
    std::string pmu;
    std::string name;
    Location where;

    bool covers(std::string_view cpuName) const;
  };

  Policy() = default;
  /// Reads [severity], [[override]] and [[waiver]] from a file in `folder`. `ruleFault` says what is wrong
  /// with a rule's name, or nothing.
  Policy(const Toml& file, Path folder, const std::function<std::string(std::string_view)>& ruleFault);

  /// Whether any setting makes more than a note of the rule.
  bool raises(std::string_view rule) const;
  /// Sets each finding's severity, and drops those of rules that are off.
  void grade(std::vector<Finding>& findings, const Path& workingDirectory) const;
  /// Drops the waived findings and returns how many. `unused` gets each waiver that matched none.
  size_t waive(std::vector<Finding>& findings, std::vector<const Waiver*>& unused) const;

 private:
  struct Level {
    std::vector<std::string> paths;
    /// Nothing for "off".
    std::map<std::string, std::optional<Severity>, std::less<>> severities;
  };

  Path folder_;
  /// Later ones win.
  std::vector<Level> levels_;
  std::vector<Waiver> waivers_;
};

}  // namespace pmetric

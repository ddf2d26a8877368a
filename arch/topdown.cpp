#include "arch/topdown.hpp"

#include <algorithm>

#include "arch/quantity.hpp"

namespace pmetric {
namespace {

constexpr size_t fewestAtLevelOne = 3;
constexpr size_t mostMembers = 64;
constexpr std::string_view groupSuffix = "_group";

}  // namespace

TopdownTree::TopdownTree(const Cpu& cpu) : cpu_(cpu) {
  for (const Metric& metric : cpu.metrics) {
    const auto addTo = [&](std::string_view parent) {
      Metrics& members = branches_[{metric.pmu, metric.system, lower(parent)}];
      if (members.empty() || members.back() != &metric) members.push_back(&metric);
    };
    if (topdownLevel(metric) == 1) addTo("");
    for (const std::string_view group : metric.groups) {
      if (group.size() > groupSuffix.size() && lower(group).ends_with(groupSuffix))
        addTo(group.substr(0, group.size() - groupSuffix.size()));
    }
  }
  // No pipeline is split so finely, and each member would be compared with all the others.
  std::erase_if(branches_, [](const auto& branch) { return branch.second.size() > mostMembers; });
}

const TopdownTree::Metrics& TopdownTree::membersOf(const Branch& branch) const {
  static const Metrics none;
  const auto found = branches_.find(branch);
  return found == branches_.end() ? none : found->second;
}

const TopdownTree::Metrics& TopdownTree::levelOneBeside(const Metric& metric) const {
  return membersOf({metric.pmu, metric.system, ""});
}

const TopdownTree::Metrics& TopdownTree::below(const Metric& metric) const {
  return membersOf({metric.pmu, metric.system, lower(metric.name)});
}

/// None if one of them is broken.
TopdownTree::Metrics TopdownTree::sharesAmong(const Metrics& metrics) const {
  Metrics shares;
  for (const Metric* metric : metrics) {
    if (!metric->expr.sound()) return {};
    if (wholeOf(cpu_, *metric)) shares.push_back(metric);
  }
  return shares;
}

TopdownTree::Metrics TopdownTree::levelLedBy(const Metric& metric) const {
  if (topdownLevel(metric) != 1) return {};
  Metrics members = sharesAmong(levelOneBeside(metric));
  if (members.size() < fewestAtLevelOne || members.front() != &metric) members.clear();
  return members;
}

TopdownTree::Metrics TopdownTree::childrenOf(const Metric& metric) const {
  if (topdownLevel(metric) == 0 || !wholeOf(cpu_, metric)) return {};
  Metrics children = sharesAmong(below(metric));
  // Arm splits a share of slots into shares of cycles.
  const auto isOfAnotherWhole = [&](const Metric* child) {
    return !child->scale.unit.per.empty() && !metric.scale.unit.per.empty() &&
           child->scale.unit.per != metric.scale.unit.per;
  };
  if (children.size() < 2 || std::ranges::any_of(children, isOfAnotherWhole)) children.clear();
  return children;
}

}  // namespace pmetric

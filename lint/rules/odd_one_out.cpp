#include <algorithm>
#include <cmath>

#include "lint/peers.hpp"
#include "lint/rule.hpp"

namespace pmetric::rules {
namespace {

using Item = Profile::Item;
using Match = std::pair<const Profile*, const Item*>;

class Comparer {
 public:
  Comparer(const Peers& peers, const Item& item, Reporter& report)
      : peers_(peers), item_(item), report_(report) {
    for (const Profile* peer : peers.others) {
      const auto named = peer->byName.find(item.definition->name);
      for (const Item* other : named != peer->byName.end() ? named->second : std::vector<const Item*>()) {
        sameName_.emplace_back(peer, other);
        if (!item.formula.empty() && other->formula == item.formula) sameInBoth_.emplace_back(peer, other);
        if (other->events == item.events && !item.shape.empty() && !other->shape.empty())
          sameEvents_.emplace_back(peer, other);
      }
    }
  }

  void compare() {
    // The names of a SoC's metrics start with its own.
    if (sameName_.empty() && !item_.definition->system) return compareNames();
    if (const Match* other = dissent(sameEvents_, [&](const Item& peer) {
          return peer.shape == item_.shape || peer.formula == item_.formula;
        })) {
      add(*other, Key::MetricExpr, "combines the same events otherwise than");
    }
    if (const Match* other = dissent(
            sameName_, [&](const Item& peer) { return std::abs(peer.scale / item_.scale - 1) < 0.5; })) {
      add(*other, Key::ScaleUnit,
          fmt::format("is shown times {:g}, but times {:g}", item_.scale, other->second->scale));
    } else if (const Match* labelled =
                   dissent(sameInBoth_, [&](const Item& peer) { return peer.unit == item_.unit; })) {
      add(*labelled, Key::ScaleUnit,
          fmt::format("has the unit '{}', but '{}'", clip(item_.unit), clip(labelled->second->unit)));
    }
    if (const Match* other =
            dissent(sameInBoth_, [&](const Item& peer) { return peer.groups == item_.groups; })) {
      add(*other, Key::MetricGroup,
          fmt::format("is in the groups '{}', but in '{}'", clip(item_.groups), clip(other->second->groups)));
    }
  }

 private:
  /// The first of the matches, unless any of them agrees with this CPU.
  static const Match* dissent(const std::vector<Match>& matches, const auto& agrees) {
    return matches.empty() ||
                   std::ranges::any_of(matches, [&](const Match& match) { return agrees(*match.second); })
               ? nullptr
               : matches.data();
  }

  void compareNames() {
    for (const Profile* peer : peers_.others) {
      const auto [first, last] = peer->byFormula.equal_range(item_.formula);
      for (auto at = first; at != last; ++at) {
        if (peers_.own->byName.contains(at->second->definition->name)) continue;
        return add({peer, at->second}, Key::MetricName,
                   fmt::format("has the formula that is called '{}'", clip(at->second->definition->name)));
      }
    }
  }

  void add(const Match& other, Key key, const std::string& what) {
    Finding& finding =
        report_.add(item_.definition->where(key), *item_.definition,
                    fmt::format("'{}' {} in {}", clip(item_.definition->name), what, other.first->name),
                    "follow the others, unless the difference is meant");
    finding.related = other.second->definition->where(key);
    if (peers_.chosen) finding.severity = Severity::Warning;
  }

  const Peers& peers_;
  const Item& item_;
  Reporter& report_;
  std::vector<Match> sameName_;
  std::vector<Match> sameInBoth_;
  std::vector<Match> sameEvents_;
};

void check(const Peers& peers, Reporter& report) {
  for (const Item& item : peers.own->items) Comparer(peers, item, report).compare();
}

}  // namespace

extern const Rule oddOneOut{
    .info =
        {
            .name = "odd-one-out",
            .severity = Severity::Note,
            .summary = "A CPU departs from its vendor's other CPUs, or from the architecture's standard "
                       "metrics.",
            .explanation = "Tools and people that know one CPU expect the same on the next. It reports the "
                           "same formula under another name, group or unit, and the same name with another "
                           "scale or with its events combined otherwise, where no other CPU agrees with this "
                           "one. `--like CPU` compares with one CPU, and makes these warnings.",
            .cannotSee = "The same quantity worked out from differently named events.",
            .bad = R"([{"MetricName": "insn_per_cycle", "MetricExpr": "instructions / cycles"}])",
            .good = R"([{"MetricName": "ipc", "MetricExpr": "instructions / cycles"}])",
        },
    .onPeers = check,
};

}  // namespace pmetric::rules

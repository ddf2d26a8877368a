#include "verify/symbolic/derived_facts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/pmu_name.hpp"
#include "verify/symbolic/knowledge.hpp"

namespace pmetric {
namespace {

using Kind = Variable::Kind;

/// Up to 6.12, perf leaves guests out of a plain event, but not out of one with ':k'.
constexpr const char* partOfLevels = "a part of the privilege levels, where no virtual machine is counted";
/// Intel's field has eight bits, and we found no promise of AMD's for the upper half.
constexpr uint64_t largestCounterMask = 127;

/// Compares the counters of one CPU in pairs.
class Orders {
 public:
  Orders(Prover& prover, const Cpu& cpu)
      : prover_(prover), cpu_(cpu), cyclesCode_(cpu.drivers.genericCode("cycles")) {}

  void add() {
    // Only counters of one PMU and one event code can be ordered, apart from the bound by cycles.
    std::map<std::tuple<std::string, std::string, uint64_t, std::string>, std::vector<const Variable*>>
        families;
    std::vector<const Variable*> cycles;
    for (const Variable& variable : prover_.space.variables()) {
      if (variable.kind != Kind::Count || variable.counter.origin == Counter::Origin::Unknown) continue;
      const Counter& counter = variable.counter;
      families[{counter.pmu, counter.instance, variable.encoding ? variable.encoding->get("event") : 0,
                variable.encoding ? "" : lower(counter.eventName)}]
          .push_back(&variable);
      if (countsCycles(variable)) cycles.push_back(&variable);
    }
    for (const auto& [key, family] : families) {
      for (const Variable* small : family) {
        for (const Variable* large : std::span(family).first(std::min(family.size(), largestFamily)))
          order(*small, *large);
        for (const Variable* large : cycles) boundByCycles(*small, *large);
      }
    }
  }

 private:
  static constexpr size_t largestFamily = 200;

  bool onX86Core(const Variable& variable) const {
    return cpu_.architecture->family == "x86" && variable.encoding && isCorePmu(variable.counter.pmu);
  }

  bool countsCycles(const Variable& variable) const {
    return onX86Core(variable) && variable.encoding->terms().size() == 1 &&
           variable.encoding->get("event") == cyclesCode_;
  }

  static bool hasOnlyTerms(const Variable& variable, std::string_view allowed) {
    return std::ranges::all_of(variable.encoding->terms(),
                               [&](const auto& term) { return listed(allowed, term.first); });
  }

  static bool sameOrNarrowerLevels(const Variable& small, const Variable& large) {
    const std::string& own = small.counter.modifiers;
    // A change of level can itself be an edge, and a raw `config` can hide the bit that asks for edges.
    const auto mayCountEdges = [](const auto& name) { return name == "edge" || name == "config"; };
    const bool countsEdges = small.encoding && std::ranges::any_of(small.encoding->terms(), mayCountEdges,
                                                                   &Encoding::Terms::value_type::first);
    const bool hasLevels = isCorePmu(small.counter.pmu) || small.counter.origin == Counter::Origin::Software;
    return own == large.counter.modifiers ||
           (large.counter.modifiers.empty() && own.find_first_not_of("ku") == std::string::npos &&
            hasLevels && !countsEdges);
  }

  /// Whether it adds at most 1 in each cycle in which a plain comparison with its counter mask holds.
  bool countsMaskedCycles(const Variable& variable) const {
    return onX86Core(variable) && variable.encoding->get("cmask") > 0 &&
           variable.encoding->get("cmask") <= largestCounterMask &&
           hasOnlyTerms(variable, "event umask cmask inv any");
  }

  /// Goes by the encoding as well as the name, as a formula may spell the event in terms.
  bool mayOutlastCycles(const Variable& variable) {
    if (!outlasting_) {
      outlasting_.emplace();
      for (const Event& event : cpu_.events) {
        const auto encoding =
            isCorePmu(event.pmu) && isBeyondCycles(event.name) ? encodingOf(event, *cpu_.perf) : std::nullopt;
        if (encoding) (*outlasting_)[encoding->get("event")] |= encoding->get("umask");
      }
    }
    const auto masks = outlasting_->find(variable.encoding->get("event"));
    return isBeyondCycles(variable.counter.eventName) ||
           (masks != outlasting_->end() && (masks->second & variable.encoding->get("umask")) != 0);
  }

  bool isBeyondCycles(std::string_view eventName) const {
    return std::ranges::any_of(Knowledge::builtIn().beyondCycles, [&](const EventFamilies& row) {
      return admits(row.filter, cpu_) && row.has(eventName);
    });
  }

  /// A term in the formula could make it another event, or set a bit that the family does not have.
  const EventFamilies* bitSetsOf(const Variable& a, const Variable& b) const {
    for (const EventFamilies& sets : Knowledge::builtIn().bitSets) {
      if (a.counter.terms.empty() && b.counter.terms.empty() && sets.has(a.counter.eventName) &&
          sets.has(b.counter.eventName) && admits(sets.filter, cpu_))
        return &sets;
    }
    return nullptr;
  }

  /// Why one counter counts no more than another at the same privilege levels; empty if that is not known.
  std::string reasonForOrder(const Variable& small, const Variable& large) const {
    if (!small.encoding || !large.encoding)
      return small.counter.terms.empty() && large.counter.terms.empty() ? partOfLevels : "";
    const Encoding& a = *small.encoding;
    const Encoding& b = *large.encoding;
    if (a == b) return compatOf(small) == compatOf(large) ? partOfLevels : "";
    if (countsMaskedCycles(small) && countsMaskedCycles(large) && a.without("cmask") == b.without("cmask")) {
      if (a.get("inv") != 0)
        return a.get("cmask") < b.get("cmask") ? "with inv, a lower counter mask is met in no more cycles"
                                               : "";
      return a.get("cmask") > b.get("cmask") ? "a higher counter mask is met in no more cycles" : "";
    }
    const bool plain = hasOnlyTerms(small, "event umask") && hasOnlyTerms(large, "event umask") &&
                       a.get("umask") != 0 && (a.get("umask") & ~b.get("umask")) == 0;
    const EventFamilies* sets = plain && onX86Core(small) ? bitSetsOf(small, large) : nullptr;
    return sets != nullptr ? "a unit mask inside another; " + sets->source : "";
  }

  static std::string_view compatOf(const Variable& variable) {
    return variable.counter.event != nullptr ? variable.counter.event->text(Key::Compat) : "";
  }

  void order(const Variable& small, const Variable& large) {
    if (&small == &large || !sameOrNarrowerLevels(small, large)) return;
    if (const std::string reason = reasonForOrder(small, large); !reason.empty()) state(small, large, reason);
  }

  void boundByCycles(const Variable& small, const Variable& cycles) {
    // The cycle event itself, inverted, is how older CPUs count halted cycles too.
    if (countsMaskedCycles(small) && small.encoding->get("any") == 0 &&
        small.encoding->get("event") != cyclesCode_ && small.counter.pmu == cycles.counter.pmu &&
        sameOrNarrowerLevels(small, cycles) && !mayOutlastCycles(small)) {
      state(small, cycles, "with a counter mask, an event adds at most 1 in a cycle");
    }
  }

  void state(const Variable& small, const Variable& large, const std::string& reason) {
    prover_.facts.add(prover_.space.add(Op::LessEqual, small.leaf, large.leaf), "the encodings: " + reason);
  }

  Prover& prover_;
  const Cpu& cpu_;
  std::optional<uint64_t> cyclesCode_;
  /// By event code, the unit masks of the events that cycles do not bound.
  std::optional<std::map<uint64_t, uint64_t>> outlasting_;
};

}  // namespace

void addLiteralRanges(Prover& prover) {
  for (const Variable& variable : prover.space.variables()) {
    if (!variable.isAtLeastOne()) continue;
    prover.facts.add(prover.space.compare(variable.leaf, Op::GreaterEqual, 1), "the range of the literal");
  }
}

void addLiteralOrder(Prover& prover) {
  // Dies are left out: a machine that does not report them has 1, however many packages it has.
  NodeId smaller = noNode;
  for (const std::string_view name : {"#num_packages", "#num_cores", "#num_cpus_online", "#num_cpus"}) {
    const auto found = std::ranges::find_if(
        prover.space.variables(), [&](const Variable& variable) { return variable.names[0] == name; });
    if (found == prover.space.variables().end()) continue;
    if (smaller != noNode)
      prover.facts.add(prover.space.add(Op::LessEqual, smaller, found->leaf), "the topology of a machine");
    smaller = found->leaf;
  }
}

void addEncodingFacts(Prover& prover, const Cpu& cpu) {
  Orders(prover, cpu).add();
}

}  // namespace pmetric

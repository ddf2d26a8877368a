#include "verify/symbolic/derived_facts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "arch/pmu_name.hpp"
#include "verify/symbolic/knowledge.hpp"

namespace pmetric {
namespace {

using Kind = Variable::Kind;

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
    return cpu_.architecture->family == "x86" && variable.encoding &&
           (variable.counter.pmu == defaultCore || isHybridCore(variable.counter.pmu));
  }

  bool countsCycles(const Variable& variable) const {
    return onX86Core(variable) && variable.encoding->terms().size() == 1 &&
           variable.encoding->get("event") == cyclesCode_;
  }

  static bool sameOrNarrowerLevels(const Variable& small, const Variable& large) {
    const std::string& own = small.counter.modifiers;
    return own == large.counter.modifiers ||
           (large.counter.modifiers.empty() && own.find_first_not_of("ku") == std::string::npos);
  }

  /// Whether it adds at most 1 in each cycle in which a plain comparison with its counter mask holds.
  bool countsMaskedCycles(const Variable& variable) const {
    return onX86Core(variable) && variable.encoding->get("cmask") > 0 &&
           variable.encoding->get("edge") == 0 && variable.encoding->get("eq") == 0;
  }

  const BitSets* bitSetsOf(const Variable& a, const Variable& b) const {
    const auto familyOf = [](const Variable& variable) {
      return lower(variable.counter.eventName.substr(0, variable.counter.eventName.find('.')));
    };
    for (const BitSets& sets : Knowledge::builtIn().bitSets) {
      const auto has = [&](const std::string& family) {
        return lower(family) == familyOf(a) && familyOf(a) == familyOf(b);
      };
      if (std::ranges::any_of(sets.families, has) && admits(sets.filter, cpu_)) return &sets;
    }
    return nullptr;
  }

  /// Why one counter counts no more than another at the same privilege levels; empty if that is not known.
  std::string reasonForOrder(const Variable& small, const Variable& large) const {
    if (!small.encoding || !large.encoding)
      return small.counter.terms.empty() && large.counter.terms.empty() ? "a part of the privilege levels"
                                                                        : "";
    const Encoding& a = *small.encoding;
    const Encoding& b = *large.encoding;
    if (a == b) return compatOf(small) == compatOf(large) ? "a part of the privilege levels" : "";
    if (countsMaskedCycles(small) && countsMaskedCycles(large) && a.without("cmask") == b.without("cmask")) {
      if (a.get("inv") != 0)
        return a.get("cmask") < b.get("cmask") ? "with inv, a lower counter mask is met in no more cycles"
                                               : "";
      return a.get("cmask") > b.get("cmask") ? "a higher counter mask is met in no more cycles" : "";
    }
    const bool plain = a.terms().size() == 2 && b.terms().size() == 2 && a.get("umask") != 0 &&
                       (a.get("umask") & ~b.get("umask")) == 0;
    const BitSets* sets = plain && onX86Core(small) ? bitSetsOf(small, large) : nullptr;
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
        sameOrNarrowerLevels(small, cycles)) {
      state(small, cycles, "with a counter mask, an event adds at most 1 in a cycle");
    }
  }

  void state(const Variable& small, const Variable& large, const std::string& reason) {
    prover_.facts.add(prover_.space.add(Op::LessEqual, small.leaf, large.leaf), "the encodings: " + reason);
  }

  Prover& prover_;
  const Cpu& cpu_;
  std::optional<uint64_t> cyclesCode_;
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

#pragma once

#include "arch/tree.hpp"

namespace pmetric {

/// The metrics of one CPU, or the standard ones of an architecture, in a form that can be compared with
/// others'.
struct Profile {
  struct Item {
    const Definition* definition = nullptr;
    /// Equal for formulas that differ at most in arrangement and in powers of ten; empty if that cannot be
    /// told.
    std::string formula;
    /// The same with every constant taken for 1, and a hash of the events alone.
    std::string shape;
    size_t events = 0;
    /// The power of ten that the shown value is multiplied by.
    double scale = 1;
    std::string_view unit;
    /// Sorted and joined.
    std::string groups;
  };

  std::string name;
  std::vector<Item> items;
  CaselessMap<std::vector<const Item*>> byName;
  std::multimap<std::string_view, const Item*> byFormula;
};

/// What a CPU is compared with: its vendor's other CPUs and its architecture's standard metrics, or one CPU.
struct Peers {
  const Profile* own = nullptr;
  std::vector<const Profile*> others;
  /// Whether the user chose the one other.
  bool chosen = false;
};

class PeerGroups {
 public:
  /// Refuses a `like` that names no loaded CPU; empty means none was chosen.
  PeerGroups(const Tree& tree, const std::string& like, unsigned jobs);

  Peers of(const Cpu& cpu) const;

 private:
  const Cpu* like_ = nullptr;
  std::map<const Cpu*, Profile> profiles_;
  std::vector<const Cpu*> order_;
  /// For each architecture, a CPU that has all of its standard entries.
  std::map<const Architecture*, Cpu> standards_;
};

}  // namespace pmetric

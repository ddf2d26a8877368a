#include "verify/live/packing.hpp"

#include <tsl/robin_map.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <random>
#include <span>
#include <string_view>

namespace pmetric {
namespace {

constexpr size_t roundsPerSet = 8;
constexpr size_t mostRounds = 2000;
/// Each set is tried in every group of its batch.
constexpr size_t largestBatch = 500;

struct SetHash {
  size_t operator()(const EventSet& events) const {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(events.data()), std::span(events).size_bytes()});
  }
};

/// The best packing is NP-hard to find. This fills groups greedily, then empties and refills a few at a time.
class Packer {
 public:
  Packer(const std::vector<EventSet>& sets, const std::function<bool(const EventSet&)>& fits)
      : sets_(sets), fits_(fits) {}

  struct Group {
    std::vector<size_t> sets;
    EventSet events;
  };

  std::vector<Group> pack(std::span<const size_t> batch, size_t rounds) {
    insert({batch.begin(), batch.end()});
    for (size_t round = 0; groups_.size() > 1 && round < rounds; ++round) improve();
    return std::move(groups_);
  }

 private:
  size_t cost() const {
    return std::accumulate(groups_.begin(), groups_.end(), size_t{0},
                           [](size_t sum, const Group& group) { return sum + group.events.size(); });
  }

  bool fitsOnce(const EventSet& events) {
    const auto known = verdicts_.find(events);
    return (known != verdicts_.end() ? known : verdicts_.emplace(events, fits_(events)).first)->second;
  }

  /// Each goes where it adds the fewest events, the largest first.
  void insert(std::vector<size_t> sets) {
    std::ranges::stable_sort(sets, std::greater(), [&](size_t set) { return sets_[set].size(); });
    EventSet joined;
    for (const size_t set : sets) {
      Group* best = nullptr;
      EventSet bestEvents = sets_[set];
      size_t fewest = sets_[set].size();
      for (Group& group : groups_) {
        joined.clear();
        std::ranges::set_union(group.events, sets_[set], std::back_inserter(joined));
        const size_t added = joined.size() - group.events.size();
        if (added >= fewest || (added > 0 && joined.size() > sets_[set].size() && !fitsOnce(joined)))
          continue;
        std::tie(best, bestEvents, fewest) = std::tuple(&group, joined, added);
        if (added == 0) break;
      }
      if (best == nullptr) best = &groups_.emplace_back();
      best->sets.push_back(set);
      best->events = bestEvents;
    }
  }

  void improve() {
    std::vector<Group> before = groups_;
    const size_t oldCost = cost();
    std::vector<size_t> loose;
    for (int emptied = 0; emptied < 3 && !groups_.empty(); ++emptied) {
      const auto group = groups_.begin() + static_cast<std::ptrdiff_t>(random_() % groups_.size());
      for (const size_t set : group->sets)
        loose.insert(loose.begin() + static_cast<std::ptrdiff_t>(random_() % (loose.size() + 1)), set);
      groups_.erase(group);
    }
    insert(loose);
    if (cost() > oldCost) groups_ = std::move(before);
  }

  const std::vector<EventSet>& sets_;
  const std::function<bool(const EventSet&)>& fits_;
  std::vector<Group> groups_;
  tsl::robin_map<EventSet, bool, SetHash> verdicts_;
  /// Its sequence is fixed by the standard, so every machine makes the same plan.
  std::minstd_rand random_;
};

}  // namespace

std::vector<size_t> packSets(const std::vector<EventSet>& sets,
                             const std::function<bool(const EventSet&)>& fits) {
  std::vector<size_t> all(sets.size());
  std::iota(all.begin(), all.end(), 0);
  const size_t batches = sets.size() / largestBatch + 1;
  const size_t rounds = std::min(mostRounds, roundsPerSet * sets.size()) / batches;
  std::vector<size_t> homes(sets.size());
  size_t groups = 0;
  for (size_t first = 0; first < sets.size(); first += largestBatch) {
    const auto batch = std::span(all).subspan(first, std::min(largestBatch, sets.size() - first));
    for (const Packer::Group& group : Packer(sets, fits).pack(batch, rounds)) {
      for (const size_t set : group.sets) homes[set] = groups;
      ++groups;
    }
  }
  return homes;
}

}  // namespace pmetric

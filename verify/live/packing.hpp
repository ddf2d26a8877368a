#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace pmetric {

/// Sorted event numbers.
using EventSet = std::vector<uint32_t>;

/// Puts each set whole into a group, so that the groups have few events in all. A group is the union of its
/// sets; one with several either passes `fits` or is no larger than one of them. Returns each set's group.
std::vector<size_t> packSets(const std::vector<EventSet>& sets,
                             const std::function<bool(const EventSet&)>& fits);

}  // namespace pmetric

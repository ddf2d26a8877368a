#pragma once

#include <cstdint>

namespace pmetric::test::made_up {

// The types of the PMUs.
constexpr uint32_t core = 1000;
constexpr uint32_t bigCore = 1001;
constexpr uint32_t littleCore = 1002;
constexpr uint32_t firstUncore = 1010;

/// The most that one group can take, apart from slots and the top-down events.
constexpr int counters = 3;

// Events with a behaviour of their own.
constexpr uint64_t slots = 0x400;
constexpr uint64_t refused = 0xbad;
constexpr uint64_t starved = 0x77;

/// Event N counts the stores to word N from here.
constexpr uintptr_t watchedWords = 0x10000000;

}  // namespace pmetric::test::made_up

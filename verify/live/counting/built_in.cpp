#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <span>

#include "verify/live/counting/workload.hpp"

namespace pmetric {
namespace {

constexpr size_t memoryBytes = size_t{128} << 20U;
/// Written to, so that the compiler keeps the work.
volatile uint64_t sink = 0;

uint64_t next(uint64_t& state) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state >> 33U;
}

void mispredictBranches() {
  uint64_t state = 1;
  for (int round = 0; round < 4'000'000; ++round) {
    if ((next(state) & 1U) != 0) sink = state;
  }
}

void stream(std::span<uint64_t> memory) {
  for (uint64_t round = 0; round < 2; ++round) {
    for (uint64_t& word : memory) word += round;
  }
}

/// Each address depends on the last load, so nothing hides the misses.
void missCachesAndTlb(std::span<const uint64_t> memory) {
  uint64_t state = 1;
  for (int round = 0; round < 300'000; ++round) state += memory[next(state) % memory.size()];
  sink = state;
}

void calculate() {
  double value = 1;
  for (int round = 1; round < 5'000'000; ++round) value = value * 0.999 + 1.0 / round;
  sink = static_cast<uint64_t>(value);
}

}  // namespace

void runBuiltInWorkloads() {
  void* pages = mmap(nullptr, memoryBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) _exit(1);
  madvise(pages, memoryBytes, MADV_NOHUGEPAGE);
  const std::span memory(static_cast<uint64_t*>(pages), memoryBytes / sizeof(uint64_t));
  stream(memory);
  missCachesAndTlb(memory);
  mispredictBranches();
  calculate();
  for (int round = 0; round < 50'000; ++round) sink = getppid();
  usleep(1000);
}

}  // namespace pmetric

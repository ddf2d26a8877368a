// A workload with exact counts: 1000 stores to the first watched word, and 250 to the second.
// With an argument it keeps an even pace, and makes a quarter of them on CPU 0 and the rest on CPU 1.

#include <sched.h>
#include <sys/mman.h>

#include <ctime>

#include "tests/made_up_pmu/made_up_pmu.hpp"

namespace {

void moveTo(int cpu) {
  cpu_set_t only{};
  CPU_SET(cpu, &only);
  sched_setaffinity(0, sizeof only, &only);
}

}  // namespace

int main(int count, char** /*arguments*/) {
  void* wanted =
      reinterpret_cast<void*>(pmetric::test::made_up::watchedWords);  // NOLINT(performance-no-int-to-ptr)
  if (mmap(wanted, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != wanted) return 1;
  auto* words = static_cast<volatile uint64_t*>(wanted);
  const bool moves = count > 1;
  for (int round = 0; round < 1000; ++round) {
    if (moves && round % 250 == 0) moveTo(round == 0 ? 0 : 1);
    words[1] = round;
    if (round % 4 == 0) words[2] = round;
    while (moves && std::clock() < (round + 1) * CLOCKS_PER_SEC / 2000) {
    }
  }
}

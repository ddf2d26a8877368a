#include "arch/parallel.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace pmetric {
namespace {

/// Linux may leave a new thread waiting on its creator's core for longer than a small job takes.
void moveToAnotherCore(std::jthread& thread) {
  cpu_set_t allowed;
  const int here = sched_getcpu();
  if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(here, &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

}  // namespace

void parallelFor(size_t count, unsigned jobs, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::vector<std::exception_ptr> errors(count);
  const auto drain = [&] {
    for (size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        errors[index] = std::current_exception();
        next = count;
      }
    }
  };
  // A thread must still exist when it is moved, so none ends before all are placed.
  std::atomic_flag placed;
  std::vector<std::jthread> threads;
  try {
    while (threads.size() + 1 < std::min<size_t>(jobs, count)) {
      moveToAnotherCore(threads.emplace_back([&] {
        drain();
        placed.wait(false);
      }));
    }
    // NOLINTNEXTLINE(bugprone-empty-catch): the threads that did start do the work
  } catch (const std::system_error&) {
  }
  placed.test_and_set();
  placed.notify_all();
  drain();
  threads.clear();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace pmetric

#pragma once

#include <cstddef>
#include <functional>

namespace pmetric {

/// Runs `work(0)` to `work(count - 1)`, started in that order, on up to `jobs` threads.
/// Rethrows the exception of the lowest index that threw.
void parallelFor(size_t count, unsigned jobs, const std::function<void(size_t)>& work);

}  // namespace pmetric

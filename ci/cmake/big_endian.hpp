#pragma once

// On a big-endian machine, GCC 12's library orders two ranges of unsigned numbers with memcmp, but gives it
// their length in numbers for that in bytes. Different keys of a map then pass for equal.
#include <cstddef>

#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE < 14
#include <bits/cpp_type_traits.h>

template <typename Number>
  requires(sizeof(Number) > 1)
struct std::__is_memcmp_ordered<Number, true> {
  static constexpr bool __value = false;
};
#endif

#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

/// libFuzzer's entry. ci/fuzz names the target.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto target = pmetric::test::fuzzTargets().at(std::getenv("PMETRIC_FUZZ"));
  target({data, data + size});
  return 0;
}

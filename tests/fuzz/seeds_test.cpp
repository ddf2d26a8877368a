#include "tests/fuzz/targets.hpp"
#include "tests/support/workspace.hpp"

namespace pmetric::test {
namespace {

TEST(Fuzzing, EachSeedIsReadWithoutARefusal) {
  for (const auto& [name, target] : fuzzTargets()) {
    for (const auto& seed : std::filesystem::directory_iterator(sourceFolder() / "tests/fuzz/seeds" / name))
      EXPECT_TRUE(target(readFile(seed))) << seed;
  }
}

}  // namespace
}  // namespace pmetric::test

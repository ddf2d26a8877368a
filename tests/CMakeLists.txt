find_package(GTest)
if(NOT GTest_FOUND)
  return()
endif()
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(pmetric_tests ${sources})
target_link_libraries(pmetric_tests PRIVATE pmetric_cli GTest::gmock_main nlohmann_json::nlohmann_json)
target_compile_definitions(pmetric_tests PRIVATE
  PMETRIC_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PMETRIC_BINARY_DIR="${PROJECT_BINARY_DIR}")
# Test code runs once, so optimising it would only slow the build.
target_compile_options(pmetric_tests PRIVATE -O0)
target_precompile_headers(pmetric_tests PRIVATE <filesystem> <random> <fmt/format.h> <gmock/gmock.h>
  <nlohmann/json.hpp> <tl/expected.hpp> <tsl/robin_map.h>)
add_dependencies(pmetric_tests pmetric)
gtest_discover_tests(pmetric_tests DISCOVERY_MODE PRE_TEST)

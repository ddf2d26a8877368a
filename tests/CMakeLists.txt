find_package(GTest)
if(NOT GTest_FOUND)
  return()
endif()
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(fuzz/main|made_up_pmu/[a-z_]+)\\.cpp$")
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

# The static build needs Debian's archives, and cannot take a sanitizer's runtime.
if(EXISTS /etc/debian_version AND NOT DEFINED ENV{CONDA_PREFIX} AND NOT PMETRIC_SANITIZED)
  add_dependencies(pmetric_tests pmetric-static)
endif()

add_executable(pmetric_fuzz EXCLUDE_FROM_ALL fuzz/main.cpp fuzz/targets.cpp support/toy.cpp)
target_link_libraries(pmetric_fuzz PRIVATE pmetric_cli)
target_link_options(pmetric_fuzz PRIVATE -fsanitize=fuzzer)

# Both are loaded into programs that have no sanitizer's runtime.
add_library(made_up_pmu MODULE made_up_pmu/preload.cpp)
add_executable(stores made_up_pmu/stores.cpp)
foreach(target made_up_pmu stores)
  target_link_libraries(${target} PRIVATE pmetric_settings ${CMAKE_DL_LIBS})
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
  add_dependencies(pmetric_tests ${target})
endforeach()

add_test(NAME Hardware COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/hardware $<TARGET_FILE:pmetric>)
set_tests_properties(Hardware PROPERTIES SKIP_RETURN_CODE 77 RUN_SERIAL ON)

pmetric_library(pmetric_cli USES pmetric_lint pmetric_symbolic pmetric_live pmetric_convert
  PRIVATE nlohmann_json::nlohmann_json CLI11::CLI11 EXCEPT "/main\\.cpp$|/static/[a-z_]+\\.cpp$")
target_compile_definitions(pmetric_cli PRIVATE PMETRIC_VERSION="${PROJECT_VERSION}")

# The linker takes static/left_out.cpp first, and so never looks for the code that it stands in for.
add_executable(pmetric-static EXCLUDE_FROM_ALL main.cpp static/fmt.cpp static/left_out.cpp)
target_link_libraries(pmetric-static PRIVATE pmetric_cli)
target_link_options(pmetric-static PRIVATE -static -s -Wl,--gc-sections)
set_target_properties(pmetric-static PROPERTIES PMETRIC_STATIC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(PMETRIC_ONLY_STATIC)
  return()
endif()

add_executable(pmetric main.cpp)
target_link_libraries(pmetric PRIVATE pmetric_cli)
set_target_properties(pmetric PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Exact arithmetic allocates for every number, and mimalloc takes a fifth off `check`.
find_library(MIMALLOC_LIBRARY mimalloc)
find_path(MIMALLOC_INCLUDE_DIR mimalloc.h PATH_SUFFIXES mimalloc-3.0 mimalloc-2.2 mimalloc-2.1)
if(MIMALLOC_LIBRARY AND MIMALLOC_INCLUDE_DIR AND NOT PMETRIC_SANITIZED)
  target_include_directories(pmetric SYSTEM PRIVATE ${MIMALLOC_INCLUDE_DIR})
  target_compile_definitions(pmetric PRIVATE PMETRIC_MIMALLOC)
  target_link_libraries(pmetric PRIVATE -Wl,--push-state,--no-as-needed ${MIMALLOC_LIBRARY} -Wl,--pop-state)
endif()

pmetric_library(pmetric_cli USES pmetric_lint pmetric_symbolic pmetric_live pmetric_convert PRIVATE nlohmann_json::nlohmann_json CLI11::CLI11)
target_compile_definitions(pmetric_cli PRIVATE PMETRIC_VERSION="${PROJECT_VERSION}")

add_executable(pmetric main.cpp)
target_link_libraries(pmetric PRIVATE pmetric_cli)
set_target_properties(pmetric PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})


# Exact arithmetic allocates for every number, and mimalloc takes a fifth off `check`.
find_library(MIMALLOC_LIBRARY mimalloc)
find_path(MIMALLOC_INCLUDE_DIR mimalloc.h PATH_SUFFIXES mimalloc-3.0 mimalloc-2.2 mimalloc-2.1)
if(MIMALLOC_LIBRARY AND MIMALLOC_INCLUDE_DIR AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_include_directories(pmetric SYSTEM PRIVATE ${MIMALLOC_INCLUDE_DIR})
  target_compile_definitions(pmetric PRIVATE PMETRIC_MIMALLOC)
  target_link_libraries(pmetric PRIVATE -Wl,--push-state,--no-as-needed ${MIMALLOC_LIBRARY} -Wl,--pop-state)
endif()

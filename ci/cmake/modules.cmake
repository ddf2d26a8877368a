# Settings that all of our own code shares, and the functions that each folder calls.

# One set of our libraries serves both programs. This says which of them is being linked.
set(links_static $<BOOL:$<TARGET_PROPERTY:PMETRIC_STATIC>>)
string(REGEX MATCH "-fsanitize" PMETRIC_SANITIZED "${CMAKE_CXX_FLAGS}")

add_library(pmetric_settings INTERFACE)
target_include_directories(pmetric_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(pmetric_settings INTERFACE
  $<$<NOT:${links_static}>:fmt::fmt> tl::expected tsl::robin_map Threads::Threads)
target_compile_options(pmetric_settings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers $<$<BOOL:${PMETRIC_WERROR}>:-Werror>)
# A fused multiply and add rounds otherwise than the two apart, and output must be the same on every machine.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(pmetric_settings INTERFACE -ffp-contract=off)
endif()
if(CMAKE_CXX_BYTE_ORDER STREQUAL BIG_ENDIAN)
  target_compile_options(pmetric_settings INTERFACE -include ${PROJECT_SOURCE_DIR}/ci/cmake/big_endian.hpp)
endif()

# A library of every source file in the calling folder and below it, but for those that match EXCEPT.
function(pmetric_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCEPT "USES;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCEPT}")
  endif()
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC pmetric_settings ${arg_USES} PRIVATE ${arg_PRIVATE})
  target_precompile_headers(${name} PRIVATE <algorithm> <deque> <filesystem> <functional> <map> <memory> <mutex> <optional>
    <set> <span> <string> <vector> <fmt/format.h> <tl/expected.hpp> <tsl/robin_map.h>)
endfunction()

# Compiles data/NAME.toml into the library: "NAME.inc" is its text as a string literal.
function(pmetric_embed target)
  foreach(name IN LISTS ARGN)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/data/${name}.toml)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(READ ${source} text)
    file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"toml(@text@)toml\"\n" @ONLY)
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# For a pkg-config module that is loaded on first use: gives some sources its headers, and its soname as a macro.
function(pmetric_load_late target module)
  list(GET ${module}_LINK_LIBRARIES 0 library)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE header COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "SONAME +([^\n]+)" unused "${header}")
  set_source_files_properties(${ARGN} PROPERTIES
    COMPILE_DEFINITIONS PMETRIC_${module}="${CMAKE_MATCH_1}" INCLUDE_DIRECTORIES "${${module}_INCLUDE_DIRS}")
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
endfunction()

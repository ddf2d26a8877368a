# Finds the ANTLR tool and its C++ runtime, and refuses a pair that cannot work together.
set(antlr_help "ci/environment.yml describes a conda-forge environment with a matching pair: \
run 'micromamba create -f ci/environment.yml', then build inside it.")

find_program(ANTLR_TOOL antlr4)
find_path(ANTLR_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime)
find_library(ANTLR_LIBRARY NAMES libantlr4-runtime.a libantlr4-runtime-static.a antlr4-runtime)
if(NOT ANTLR_TOOL OR NOT ANTLR_INCLUDE_DIR OR NOT ANTLR_LIBRARY)
  message(FATAL_ERROR "The ANTLR4 tool or its C++ runtime is missing. ${antlr_help}")
endif()

add_library(antlr_runtime INTERFACE)
target_include_directories(antlr_runtime SYSTEM INTERFACE ${ANTLR_INCLUDE_DIR})
target_link_libraries(antlr_runtime INTERFACE ${ANTLR_LIBRARY})

# Later runtimes have their version in a header, and earlier ones only in the library.
if(EXISTS ${ANTLR_INCLUDE_DIR}/Version.h)
  file(STRINGS ${ANTLR_INCLUDE_DIR}/Version.h antlr_minor REGEX "define ANTLRCPP_VERSION_MINOR")
  string(REGEX REPLACE ".* " "4." ANTLR_RUNTIME_VERSION "${antlr_minor}")
elseif(NOT ANTLR_RUNTIME_VERSION)
  file(WRITE ${CMAKE_BINARY_DIR}/antlr_version.cpp "#include <antlr4-common.h>\n#include <RuntimeMetaData.h>\n\
#include <cstdio>\nint main() { std::fputs(antlr4::RuntimeMetaData::VERSION.c_str(), stdout); }\n")
  try_run(antlr_ran antlr_compiled ${CMAKE_BINARY_DIR} ${CMAKE_BINARY_DIR}/antlr_version.cpp
          CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${ANTLR_INCLUDE_DIR}
          LINK_LIBRARIES ${ANTLR_LIBRARY} Threads::Threads RUN_OUTPUT_VARIABLE ANTLR_RUNTIME_VERSION)
endif()
execute_process(COMMAND ${ANTLR_TOOL} OUTPUT_VARIABLE antlr_banner ERROR_VARIABLE antlr_banner)
string(REGEX MATCH "4\\.[0-9]+" antlr_tool_series "${antlr_banner}")
string(REGEX MATCH "4\\.[0-9]+" antlr_runtime_series "${ANTLR_RUNTIME_VERSION}")

# Every release before 4.10 shares one format for the parser's tables.
if(NOT antlr_tool_series OR NOT antlr_runtime_series OR
   NOT (antlr_tool_series VERSION_EQUAL antlr_runtime_series OR
        (antlr_tool_series VERSION_LESS 4.10 AND antlr_runtime_series VERSION_LESS 4.10)))
  message(FATAL_ERROR "The ANTLR tool (${ANTLR_TOOL}, version '${antlr_tool_series}') does not match the "
                      "C++ runtime (${ANTLR_LIBRARY}, version '${antlr_runtime_series}'). ${antlr_help}")
endif()

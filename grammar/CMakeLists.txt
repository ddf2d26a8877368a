set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/MetricExprLexer.cpp ${generated}/MetricExprParser.cpp
  COMMAND ${ANTLR_TOOL} -Dlanguage=Cpp -Werror -no-listener -package pmetric -o ${generated} MetricExpr.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS MetricExpr.g4)

add_library(pmetric_generated OBJECT ${generated}/MetricExprLexer.cpp ${generated}/MetricExprParser.cpp)
target_include_directories(pmetric_generated SYSTEM PUBLIC ${generated})
target_link_libraries(pmetric_generated PUBLIC antlr_runtime PRIVATE pmetric_settings)
# ANTLR 4.7 writes u8 literals where a plain string is expected.
target_compile_options(pmetric_generated PRIVATE -w -fno-char8_t)

pmetric_library(pmetric_grammar PRIVATE pmetric_generated)

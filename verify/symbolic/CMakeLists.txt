pmetric_library(pmetric_symbolic USES pmetric_arch "$<IF:${links_static},gmpxx$<SEMICOLON>gmp,PkgConfig::GMP>"
  EXCEPT "/z3\\.cpp$")
target_precompile_headers(pmetric_symbolic PRIVATE <gmpxx.h>)
pmetric_embed(pmetric_symbolic facts)

if(NOT PMETRIC_ONLY_STATIC)
  pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET GLOBAL z3)
  target_sources(pmetric_symbolic PRIVATE solver/z3.cpp)
  target_link_libraries(pmetric_symbolic PRIVATE $<$<NOT:${links_static}>:PkgConfig::Z3>)
endif()

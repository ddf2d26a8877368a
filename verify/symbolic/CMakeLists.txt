pmetric_library(pmetric_symbolic USES pmetric_arch PkgConfig::GMP PRIVATE PkgConfig::Z3)
target_precompile_headers(pmetric_symbolic PRIVATE <gmpxx.h>)
pmetric_embed(pmetric_symbolic facts)

pmetric_library(pmetric_lint USES pmetric_arch)
pmetric_embed(pmetric_lint words)

pmetric_library(pmetric_lint USES pmetric_arch)

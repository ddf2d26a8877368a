pmetric_library(pmetric_live USES pmetric_arch)

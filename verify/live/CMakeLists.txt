pmetric_library(pmetric_live USES pmetric_arch PRIVATE nlohmann_json::nlohmann_json)
pmetric_embed(pmetric_live workloads)

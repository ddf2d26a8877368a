pmetric_library(pmetric_arch USES pmetric_grammar PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(pmetric_arch SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
pmetric_embed(pmetric_arch kernel)

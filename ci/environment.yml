# A build environment with a matching ANTLR tool and runtime, for systems other than Debian 12:
#   micromamba create -f ci/environment.yml
#   micromamba install -n pmetric --force-reinstall gtest gmock   # ANTLR's package overwrites their files
#   micromamba run -n pmetric ./pmetric lint docs/example
# conda-forge has no libcsv, so take that one library from the system (libcsv-dev, libcsv-devel).
name: pmetric
channels:
  - conda-forge
dependencies:
  - antlr=4.13
  - antlr-cpp-runtime=4.13
  - cli11
  - cmake
  - cpp-expected
  - fmt=9
  - git
  - gmock
  - gmp
  - gtest
  - gxx=13
  - mimalloc
  - ninja
  - nlohmann_json
  - pkg-config
  - tomlplusplus
  - tsl_robin_map
  - libz3
  - libzip
  - pugixml

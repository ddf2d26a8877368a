find_library(CSV_LIBRARY csv PATHS /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu /usr/lib64 REQUIRED)
find_file(CSV_HEADER csv.h REQUIRED)
# conda-forge lacks libcsv. A copy of its header keeps the system's others away from conda's compiler.
configure_file(${CSV_HEADER} csv.h COPYONLY)

pmetric_library(pmetric_convert USES pmetric_lint pmetric_symbolic
  PRIVATE nlohmann_json::nlohmann_json $<IF:${links_static},csv,${CSV_LIBRARY}> EXCEPT "/xlsx_[a-z]+\\.cpp$")
pmetric_embed(pmetric_convert intel arm)

if(NOT PMETRIC_ONLY_STATIC)
  find_package(pugixml REQUIRED)
  pkg_check_modules(ZIP REQUIRED libzip)
  target_sources(pmetric_convert PRIVATE sheet/xlsx_reader.cpp sheet/xlsx_writer.cpp)
  target_link_libraries(pmetric_convert PRIVATE $<$<NOT:${links_static}>:pugixml::pugixml>)
  pmetric_load_late(pmetric_convert ZIP sheet/xlsx_reader.cpp sheet/xlsx_writer.cpp)
endif()

find_package(BZip2 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(hwy 1.0 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(packers REQUIRED IMPORTED_TARGET GLOBAL liblz4 libzstd)

cairn_library(cairn_formats . log plan text)
cairn_kernels(cairn_formats text/kernels)
target_link_libraries(cairn_formats
  PUBLIC cairn_core Qt6::Gui
  PRIVATE BZip2::BZip2 FastFloat::fast_float PkgConfig::packers yaml-cpp ZLIB::ZLIB)
cairn_add_subfolders()

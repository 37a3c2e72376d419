find_package(Boost 1.74 REQUIRED)
find_package(Ceres 2.1 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(hwy 1.0 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(TBB REQUIRED)
find_package(tl-expected REQUIRED)
find_package(ZLIB REQUIRED)

cairn_library(cairn_core common locate locate/evidence mapping matching navigate plan range range/evaluate range/paper range/robust sim)
cairn_kernels(cairn_core locate/kernels)
cairn_kernels(cairn_core range/kernels)
cairn_embed(cairn_core icons/*.svg layouts/*.json worlds/*.json)
target_link_libraries(cairn_core
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json tl::expected opencv_core
  PRIVATE Boost::headers Ceres::ceres Eigen3::Eigen opencv_imgproc TBB::tbb ZLIB::ZLIB)
add_library(Cairn::core ALIAS cairn_core)
cairn_add_subfolders(formats)

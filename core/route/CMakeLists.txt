find_package(Eigen3 3.4 REQUIRED NO_MODULE)

cairn_library(cairn_route . evidence forward ../navigate/repeat)
cairn_kernels(cairn_route kernels)
target_link_libraries(cairn_route PUBLIC cairn_omni cairn_stereo PRIVATE Boost::headers Eigen3::Eigen opencv_imgproc)
add_library(Cairn::route ALIAS cairn_route)

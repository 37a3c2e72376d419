cairn_library(cairn_stereo . calibrate detect head)
cairn_kernels(cairn_stereo kernels)
target_link_libraries(cairn_stereo PUBLIC cairn_core PRIVATE Ceres::ceres Eigen3::Eigen opencv_calib3d opencv_imgproc)
add_library(Cairn::stereo ALIAS cairn_stereo)

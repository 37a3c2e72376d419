find_package(Spectra 1.0 REQUIRED)

cairn_library(cairn_omni . camera morph subspace)
cairn_kernels(cairn_omni kernels)
target_link_libraries(cairn_omni PUBLIC cairn_core PRIVATE Boost::headers Eigen3::Eigen opencv_imgproc $<BUILD_INTERFACE:Spectra::Spectra>)
add_library(Cairn::omni ALIAS cairn_omni)

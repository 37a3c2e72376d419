find_package(hwy 1.0 REQUIRED)

cairn_library(cairn_stereo . kernels)
target_link_libraries(cairn_stereo PUBLIC cairn_core PRIVATE Eigen3::Eigen hwy::hwy opencv_calib3d opencv_imgproc)
add_library(Cairn::stereo ALIAS cairn_stereo)

# Highway compiles each kernel file once for every instruction set, by including it again. The kernels index by
# vector width, which must therefore be known when they are compiled.
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cpp)
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

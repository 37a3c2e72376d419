find_package(ZLIB REQUIRED)

cairn_library(cairn_omni . camera morph subspace)
# Lets the compiler vectorise sums of floats; it links no OpenMP library.
target_compile_options(cairn_omni PRIVATE -fopenmp-simd)
target_link_libraries(cairn_omni PUBLIC cairn_core PRIVATE Boost::headers Eigen3::Eigen opencv_imgproc ZLIB::ZLIB)
add_library(Cairn::omni ALIAS cairn_omni)

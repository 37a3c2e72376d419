find_package(TBB REQUIRED)

cairn_benchmarks(cairn_mapping_bench TBB::tbb)
target_compile_definitions(cairn_mapping_bench PRIVATE CAIRN_ICP_SLAM_INI="${CMAKE_CURRENT_SOURCE_DIR}/icp-slam.ini")

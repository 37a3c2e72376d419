cairn_benchmarks(cairn_formats_bench)
target_compile_definitions(cairn_formats_bench PRIVATE CAIRN_WRITE_BAG="${CMAKE_CURRENT_SOURCE_DIR}/write_bag.py")

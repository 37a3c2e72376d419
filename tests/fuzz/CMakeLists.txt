find_package(ZLIB REQUIRED)

cairn_tests(fuzz_replay_tests cairn_omni_formats cairn_route cairn_stereo_formats ZLIB::ZLIB)
target_compile_definitions(fuzz_replay_tests PRIVATE CAIRN_FUZZ_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs")

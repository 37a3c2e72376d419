cairn_tests(fuzz_replay_tests cairn_formats)
target_compile_definitions(fuzz_replay_tests PRIVATE CAIRN_FUZZ_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs")

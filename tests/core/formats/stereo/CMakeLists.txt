cairn_tests(stereo_formats_tests cairn_stereo_formats)
target_compile_definitions(stereo_formats_tests PRIVATE CAIRN_SAMPLE_BAGS="${PROJECT_SOURCE_DIR}/tests/core/formats/bag/samples")

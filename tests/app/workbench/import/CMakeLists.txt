cairn_tests(import_tests cairn_import cairn_range_page)
target_compile_definitions(import_tests PRIVATE CAIRN_SAMPLE_BAGS="${PROJECT_SOURCE_DIR}/tests/core/formats/bag/samples")

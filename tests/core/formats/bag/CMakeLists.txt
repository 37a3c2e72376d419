find_package(SQLite3 REQUIRED)

cairn_tests(bag_tests cairn_formats SQLite::SQLite3)
target_compile_definitions(bag_tests PRIVATE CAIRN_SAMPLE_BAGS="${CMAKE_CURRENT_SOURCE_DIR}/samples")

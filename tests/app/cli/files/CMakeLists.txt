cairn_tests(file_command_tests cairn_formats)
add_dependencies(file_command_tests cairn-cli)
target_compile_definitions(file_command_tests
  PRIVATE CAIRN_SAMPLE_BAGS="${PROJECT_SOURCE_DIR}/tests/core/formats/bag/samples")

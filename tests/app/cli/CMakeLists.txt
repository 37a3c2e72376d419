cairn_tests(cli_tests cairn_formats)
target_compile_definitions(cli_tests PRIVATE CAIRN_DOCS_DIR="${PROJECT_SOURCE_DIR}/docs")
add_dependencies(cli_tests cairn-cli cairn)

cairn_tests(stored_tests cairn_plan_project cairn_route_formats)
target_compile_definitions(stored_tests PRIVATE CAIRN_STORED="${CMAKE_CURRENT_SOURCE_DIR}/v1")
add_dependencies(stored_tests cairn-cli)

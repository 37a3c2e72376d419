add_test(NAME sketch_builds COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build-for-uno ${CMAKE_CURRENT_BINARY_DIR})
set_tests_properties(sketch_builds PROPERTIES SKIP_RETURN_CODE 77)

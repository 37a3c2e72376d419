# Compiles and runs the example as the manual prints it.
set(page ${PROJECT_SOURCE_DIR}/docs/library.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REGEX REPLACE ".*```cpp\n([^`]*)```.*" "\\1" code "${text}")
file(CONFIGURE OUTPUT example.cpp CONTENT "@code@" @ONLY)

add_executable(library_example ${CMAKE_CURRENT_BINARY_DIR}/example.cpp)
target_link_libraries(library_example PRIVATE Cairn::core)
add_test(NAME library_example COMMAND library_example)
set_tests_properties(library_example PROPERTIES PASS_REGULAR_EXPRESSION "landmark at (3\\.9|4\\.[01]) m")

find_package(SDL2 2.0.14 REQUIRED)

# SDL loads X11, Wayland and the sound servers with it, so it is a plugin, loaded on first use.
add_library(cairn_gamepad MODULE plugin/sdl_gamepad.cpp)
cairn_configure(cairn_gamepad)
target_link_libraries(cairn_gamepad PRIVATE SDL2::SDL2)
set_target_properties(cairn_gamepad PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cairn)
install(TARGETS cairn_gamepad LIBRARY DESTINATION lib/cairn)

target_sources(cairn_devices PRIVATE gamepad.cpp)
add_dependencies(cairn_devices cairn_gamepad)

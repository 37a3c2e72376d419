find_package(SDL2 REQUIRED)

cairn_tests(robot_panel_tests cairn_robot_panels cairn_range_page SDL2::SDL2)

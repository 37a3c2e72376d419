find_package(SDL2 REQUIRED)

cairn_tests(runtime_tests cairn_runtime SDL2::SDL2)

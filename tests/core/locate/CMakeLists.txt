cairn_tests(locate_tests cairn_route)

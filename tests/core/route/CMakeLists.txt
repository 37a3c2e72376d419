cairn_tests(route_tests cairn_route)

cairn_tests(navigate_tests)

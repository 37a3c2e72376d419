cairn_tests(common_tests)

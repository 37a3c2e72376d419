cairn_tests(range_tests)

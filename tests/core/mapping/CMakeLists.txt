cairn_tests(mapping_tests)

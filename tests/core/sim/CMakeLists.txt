cairn_tests(sim_tests)

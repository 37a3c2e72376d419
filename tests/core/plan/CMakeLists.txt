cairn_tests(plan_tests)

find_package(Ceres 2.1 REQUIRED)

cairn_tests(mapping_tests Ceres::ceres)

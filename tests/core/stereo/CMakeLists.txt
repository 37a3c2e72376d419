find_package(hwy 1.0 REQUIRED)
cairn_tests(stereo_tests cairn_stereo hwy::hwy opencv_calib3d opencv_imgproc)

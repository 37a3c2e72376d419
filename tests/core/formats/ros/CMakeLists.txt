cairn_tests(ros_tests cairn_formats)

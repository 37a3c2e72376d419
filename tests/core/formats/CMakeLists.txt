find_package(ZLIB REQUIRED)

cairn_tests(formats_tests cairn_formats ZLIB::ZLIB)

find_package(OpenCV 4.6 REQUIRED COMPONENTS core imgproc videoio)

add_library(cairn_video MODULE plugin/opencv_backend.cpp)
cairn_configure(cairn_video)
target_link_libraries(cairn_video PRIVATE opencv_core opencv_imgproc opencv_videoio)
set_target_properties(cairn_video PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cairn)
install(TARGETS cairn_video LIBRARY DESTINATION lib/cairn)

target_sources(cairn_formats PRIVATE capture.cpp video_file.cpp)
add_dependencies(cairn_formats cairn_video)

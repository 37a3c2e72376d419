find_library(rosbag_storage rosbag_storage REQUIRED)
find_library(roscpp_serialization roscpp_serialization REQUIRED)
find_library(rostime rostime REQUIRED)
find_library(cpp_common cpp_common REQUIRED)
find_library(console_bridge console_bridge REQUIRED)

cairn_benchmarks(cairn_formats_bench ${rosbag_storage} ${roscpp_serialization} ${rostime} ${cpp_common} ${console_bridge})
target_compile_definitions(cairn_formats_bench PRIVATE
  CAIRN_WRITE_BAG="${CMAKE_CURRENT_SOURCE_DIR}/write_bag.py" CAIRN_POLARS_ENVIRONMENT="${PROJECT_BINARY_DIR}/polars")

# Debian's rosbag package does not tell where the headers of its plugin loader lie.
find_path(ros_headers rosbag/bag.h REQUIRED)
foreach(package IN ITEMS ament_index_cpp class_loader pluginlib rcpputils rcutils)
  target_include_directories(cairn_formats_bench SYSTEM PRIVATE ${ros_headers}/${package})
endforeach()

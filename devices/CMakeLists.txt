find_package(Boost 1.74 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Network SerialPort WebSockets)

cairn_library(cairn_devices camera emulation head kteam lidar link nomad pioneer robot rosbridge safety text)
cairn_optimise_lightly(cairn_devices)
target_link_libraries(cairn_devices
  PUBLIC cairn_formats
  PRIVATE Boost::headers FastFloat::fast_float Qt6::Network Qt6::SerialPort Qt6::WebSockets opencv_imgproc)
cairn_add_subfolders()

find_package(Qt6 REQUIRED COMPONENTS Network SerialPort WebSockets)

cairn_library(cairn_devices camera emulation head kteam link nomad pioneer robot rosbridge safety)
cairn_optimise_lightly(cairn_devices)
target_link_libraries(cairn_devices
  PUBLIC cairn_formats
  PRIVATE Qt6::Network Qt6::SerialPort Qt6::WebSockets opencv_imgproc)
cairn_add_subfolders()

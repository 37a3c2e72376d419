cairn_library(cairn_runtime .)
cairn_optimise_lightly(cairn_runtime)
set_target_properties(cairn_runtime PROPERTIES AUTOMOC ON)
target_link_libraries(cairn_runtime PUBLIC cairn_devices PRIVATE cairn_omni)

cairn_library(cairn_import .)
cairn_optimise_lightly(cairn_import)
set_target_properties(cairn_import PROPERTIES AUTOMOC ON)
target_link_libraries(cairn_import PUBLIC cairn_project cairn_widgets)

file(GLOB files CONFIGURE_DEPENDS *.cpp *.h)
list(FILTER files EXCLUDE REGEX "/main.cpp$")
add_library(cairn_workbench STATIC ${files})
cairn_configure(cairn_workbench)
cairn_optimise_lightly(cairn_workbench)
set_target_properties(cairn_workbench PROPERTIES AUTOMOC ON)
target_link_libraries(cairn_workbench PUBLIC cairn_navigate_project cairn_omni_project cairn_stereo_project cairn_widgets PRIVATE Qt6::Svg)

add_executable(cairn main.cpp)
cairn_configure(cairn)
target_link_libraries(cairn PRIVATE cairn_workbench)

# This folder's sources, with the libraries that they need, as a part of the window. A test that links such a
# target gets a window with just that part.
function(cairn_page target)
  cairn_feature(${target})
  set_target_properties(${target} PROPERTIES AUTOMOC ON)
  target_link_libraries(${target} PUBLIC cairn_workbench ${ARGN})
  target_link_libraries(cairn PRIVATE ${target})
endfunction()

cairn_add_subfolders()

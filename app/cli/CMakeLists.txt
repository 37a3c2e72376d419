file(GLOB files CONFIGURE_DEPENDS *.cpp *.h)
add_executable(cairn-cli ${files})
cairn_configure(cairn-cli)
cairn_optimise_lightly(cairn-cli)
target_link_libraries(cairn-cli PRIVATE cairn_formats)

# This folder's sources, with the libraries that they need, as commands of cairn-cli.
function(cairn_commands target)
  cairn_feature(${target})
  target_link_libraries(${target} PUBLIC cairn_formats ${ARGN})
  target_link_libraries(cairn-cli PRIVATE ${target})
endfunction()

cairn_add_subfolders()

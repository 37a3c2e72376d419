add_subdirectory(project)
add_subdirectory(experiments)
add_subdirectory(cli)
add_subdirectory(workbench)

# Only here, so that a new version does not recompile everything.
foreach(target cairn cairn-cli cairn_workbench)
  target_compile_definitions(${target} PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
endforeach()

add_subdirectory(project)
add_subdirectory(experiments)
add_subdirectory(cli)
add_subdirectory(workbench)

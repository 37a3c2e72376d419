find_package(PkgConfig REQUIRED)
pkg_check_modules(poppler REQUIRED IMPORTED_TARGET poppler-qt6)

add_library(cairn_pdf MODULE draw_pdf.cpp)
cairn_configure(cairn_pdf)
target_link_libraries(cairn_pdf PRIVATE PkgConfig::poppler Qt6::Gui)
set_target_properties(cairn_pdf PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cairn)
install(TARGETS cairn_pdf LIBRARY DESTINATION lib/cairn)
add_dependencies(cairn_workbench cairn_pdf)

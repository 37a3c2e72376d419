find_package(Eigen3 3.4 REQUIRED NO_MODULE)

file(GLOB files CONFIGURE_DEPENDS *.cpp *.h)
target_sources(cairn_formats PRIVATE ${files})
target_link_libraries(cairn_formats PRIVATE Eigen3::Eigen)

# What `cmake --install` and `cpack` deliver: the programs, and the algorithms for find_package(Cairn).

include(CMakePackageConfigHelpers)

foreach(part core omni route stereo)
  set_target_properties(cairn_${part} PROPERTIES EXPORT_NAME ${part})
  install(TARGETS cairn_${part} EXPORT Cairn ARCHIVE DESTINATION lib/cairn INCLUDES DESTINATION include/cairn)
endforeach()
install(DIRECTORY core DESTINATION include/cairn FILES_MATCHING PATTERN *.h PATTERN formats EXCLUDE)
install(EXPORT Cairn NAMESPACE Cairn:: FILE CairnTargets.cmake DESTINATION lib/cmake/Cairn)
write_basic_package_version_file(CairnConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/CairnConfig.cmake ${PROJECT_BINARY_DIR}/CairnConfigVersion.cmake DESTINATION lib/cmake/Cairn)

if(NOT CAIRN_BUILD_APPS)
  return()
endif()

# These need Qt, so they are an export of their own, which find_package(Cairn COMPONENTS devices) loads.
foreach(part devices formats omni_formats route_formats runtime stereo_formats)
  set_target_properties(cairn_${part} PROPERTIES EXPORT_NAME ${part})
  install(TARGETS cairn_${part} EXPORT CairnQt ARCHIVE DESTINATION lib/cairn INCLUDES DESTINATION include/cairn)
endforeach()
install(DIRECTORY core/formats DESTINATION include/cairn/core FILES_MATCHING PATTERN *.h)
install(DIRECTORY devices DESTINATION include/cairn FILES_MATCHING PATTERN *.h)
install(EXPORT CairnQt NAMESPACE Cairn:: FILE CairnQtTargets.cmake DESTINATION lib/cmake/Cairn)

install(TARGETS cairn cairn-cli RUNTIME DESTINATION bin)
install(FILES resources/desktop/cairn.desktop DESTINATION share/applications)
install(FILES resources/desktop/cairn.xml DESTINATION share/mime/packages)
install(FILES resources/desktop/cairn.1 resources/desktop/cairn-cli.1 DESTINATION share/man/man1)
install(FILES resources/icons/cairn.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/cairn)
install(DIRECTORY docs DESTINATION share/doc/cairn)
install(DIRECTORY resources/sketch DESTINATION share/doc/cairn/resources)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME cairn)
set(CPACK_PACKAGE_CONTACT "The Cairn project")
set(CPACK_PACKAGE_DESCRIPTION "Picks landmarks from sonar and laser logs, locates by panoramas and stereo pairs,
draws floor plans, and drives robots on them and along taught routes.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads these at run time, so they do not show among the linked libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "qt6-qpa-plugins, qt6-image-formats-plugins, qt6-image-formats-plugin-pdf, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libboost-math-dev, libceres-dev, libeigen3-dev, libexpected-dev, libfmt-dev, \
libhwy-dev, libopencv-dev, libspectra-dev, libtbb-dev, nlohmann-json3-dev, zlib1g-dev")
include(CPack)

find_package(SQLite3 REQUIRED)

file(GLOB files CONFIGURE_DEPENDS *.cpp *.h)
target_sources(cairn_formats PRIVATE ${files})
target_link_libraries(cairn_formats PRIVATE SQLite::SQLite3)

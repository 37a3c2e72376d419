set(parts cairn_robot_panels cairn_omni_page cairn_plan_page cairn_range_page cairn_route_page cairn_stereo_page)
cairn_benchmarks(cairn_survey_bench ${parts} Qt6::Test)
target_compile_definitions(cairn_survey_bench PRIVATE CAIRN_PROGRAMS="$<TARGET_FILE_DIR:cairn-cli>")
target_link_libraries(cairn-bench PRIVATE ${parts})

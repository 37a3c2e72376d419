find_library(QCUSTOMPLOT_LIBRARY QCustomPlotQt6 REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS PrintSupport)
cairn_benchmarks(cairn_range_bench cairn_range_page cairn_plan_page Qt6::PrintSupport ${QCUSTOMPLOT_LIBRARY})
target_link_libraries(cairn-bench PRIVATE cairn_range_page cairn_plan_page)

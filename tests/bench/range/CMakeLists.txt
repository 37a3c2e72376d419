find_library(QCUSTOMPLOT_LIBRARY QCustomPlotQt6 REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS PrintSupport)
cairn_benchmarks(cairn_range_bench cairn_range_page cairn_plan_page Qt6::PrintSupport ${QCUSTOMPLOT_LIBRARY})
# The peer's header needs Qt's keywords.
set_source_files_properties(plot_bench.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

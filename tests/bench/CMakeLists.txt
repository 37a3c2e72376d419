find_package(benchmark REQUIRED)

file(GLOB files CONFIGURE_DEPENDS *.cpp *.h)
add_executable(cairn-bench EXCLUDE_FROM_ALL ${files})
cairn_configure(cairn-bench)
target_compile_definitions(cairn-bench PRIVATE CAIRN_BENCH_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(cairn-bench PRIVATE cairn_formats Qt6::Widgets benchmark::benchmark)

# This folder's sources, with the libraries that they need, as cases of cairn-bench.
function(cairn_benchmarks target)
  file(GLOB files CONFIGURE_DEPENDS *.cpp *.h)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${files})
  cairn_configure(${target})
  target_link_libraries(${target} PUBLIC cairn_formats benchmark::benchmark ${ARGN})
  target_link_libraries(cairn-bench PRIVATE ${target})
endfunction()

cairn_add_subfolders()

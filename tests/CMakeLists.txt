find_package(Qt6 REQUIRED COMPONENTS Test)

cairn_library(cairn_test_support support)
cairn_optimise_lightly(cairn_test_support)
target_link_libraries(cairn_test_support PUBLIC cairn_core Qt6::Test Qt6::Widgets)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  # support/application.cpp has the wrappers.
  find_package(TBB REQUIRED)
  target_compile_definitions(cairn_test_support PRIVATE CAIRN_THREAD_SANITIZER)
  target_link_libraries(cairn_test_support PRIVATE TBB::tbb)
  foreach(function
      _ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv
      _ZN7QThread5startENS_8PriorityE _ZN7QThread4waitE14QDeadlineTimer
      _ZN11QThreadPool5startESt8functionIFvvEEi _ZN11QThreadPool11waitForDoneEi)
    target_link_options(cairn_test_support INTERFACE LINKER:--wrap=${function})
  endforeach()
endif()
add_custom_target(tests)

# One program of all sources in this folder, linked to the given libraries. Given a class's name, it runs only that.
function(cairn_tests target)
  file(GLOB files CONFIGURE_DEPENDS *.cpp *.h)
  add_executable(${target} ${files})
  cairn_configure(${target})
  cairn_optimise_lightly(${target})
  # GCC takes a source that a unity file includes for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  set_target_properties(${target} PROPERTIES AUTOMOC ON)
  target_link_libraries(${target} PRIVATE cairn_test_support ${ARGN})
  add_dependencies(tests ${target})
  add_test(NAME ${target} COMMAND ${target})
  set_tests_properties(${target} PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CMakeLists.txt)
list(FILTER lists INCLUDE REGEX "/")
list(FILTER lists EXCLUDE REGEX "^bench/")
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

if(CAIRN_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()

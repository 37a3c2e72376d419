# What every Cairn target shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(PROJECT_IS_TOP_LEVEL)
  find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    unset(CMAKE_CXX_COMPILER_LAUNCHER CACHE)
  endif()
  # Each shared library that a program loads adds to its start-up time.
  add_link_options(LINKER:--as-needed)
endif()

function(cairn_configure target)
  # Otherwise moc overlooks a file that is new since its last run.
  get_target_property(sources ${target} SOURCES)
  set_target_properties(${target} PROPERTIES AUTOGEN_TARGET_DEPENDS "${sources}")
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_definitions(${target} PRIVATE QT_NO_KEYWORDS)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wfloat-conversion -Wnon-virtual-dtor -Woverloaded-virtual
    -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>  # GCC 12 reports it falsely inside std::string.
    -fno-math-errno -fno-semantic-interposition
    $<$<BOOL:${CAIRN_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# A static library of every source file in the given folders, so that a new file needs no entry here.
function(cairn_library target)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE sources)
  list(TRANSFORM ARGN APPEND /*.h OUTPUT_VARIABLE headers)
  file(GLOB files CONFIGURE_DEPENDS ${sources} ${headers})
  add_library(${target} STATIC ${files})
  cairn_configure(${target})
endfunction()

# Adds a folder of sources that Highway compiles once for every instruction set, by including them again. They index
# by vector width, which must therefore be known when they are compiled.
function(cairn_kernels target folder)
  file(GLOB kernels CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${kernels})
  target_link_libraries(${target} PRIVATE hwy::hwy)
  set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
endfunction()

# For code that spends its time inside Qt, where more optimisation only slows the build.
function(cairn_optimise_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# This folder's sources as objects that register themselves, with commands or pages, in the program that links them.
function(cairn_feature target)
  file(GLOB files CONFIGURE_DEPENDS *.cpp *.h)
  add_library(${target} OBJECT ${files})
  cairn_configure(${target})
  cairn_optimise_lightly(${target})
endfunction()

# Adds each subfolder that has a CMakeLists.txt, except those named.
function(cairn_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    if(NOT folder IN_LIST ARGN)
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()

# Compiles text files of resources/ into a target, for core/common/resources.h. The core has no Qt to do that.
function(cairn_embed target)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/resources/ OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  set(entries "")
  foreach(file IN LISTS files)
    file(READ ${file} text)
    cmake_path(GET file STEM name)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    string(APPEND entries "{\"${folder}\", \"${name}\", R\"resource(${text})resource\"},\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  file(CONFIGURE OUTPUT embedded_resources.inc CONTENT "@entries@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

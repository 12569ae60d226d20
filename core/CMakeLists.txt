# Each directory has one optimisation level: the first below with a regular expression that matches
# its whole path. A subdirectory inherits nothing.
set(levels speed min_size size)
# The runner, the samplers, the kernels and the hottest per-round code.
set(speed_directories
  "numeric/[a-z]+"
  "bandit/(model|model/rewards|learners|environments|stopping|simulation)"
  "families/finite/(algorithms|environments|policies)"
  "families/linear(/algorithms|/policies)?"
  "experiment/execution"
  ".+/kernels")
# Code that only reads and writes documents, and so gains nothing from inlining.
set(min_size_directories
  "catalogue"
  "experiment"
  "families/finite"
  "families/(contextual|control|linear|online)/environments")
set(size_directories
  "bandit/scenarios"
  "families/finite/arms"
  "families/[a-z]+(/algorithms|/environments|/policies)?")

if(EMSCRIPTEN)
  set(speed_options -O3)
  set(min_size_options -Oz)
  set(size_options -Os)
else()
  # The counters guide the fuzzer.
  set(coverage -fsanitize-coverage=inline-8bit-counters,pc-table)
  set(speed_options -O1 ${coverage})
  set(min_size_options -O0 ${coverage})
  set(size_options -O1 ${coverage})
endif()

function(get_level directory output_variable)
  foreach(level ${levels})
    list(JOIN ${level}_directories "|" pattern)
    if(directory MATCHES "^(${pattern})$")
      set(${output_variable} ${level} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "core/${directory}/ has no optimisation level: add it to core/CMakeLists.txt")
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH directory)
  get_level("${directory}" level)
  list(APPEND ${level}_sources ${CMAKE_CURRENT_SOURCE_DIR}/${source})
endforeach()

add_library(regretlab STATIC)
target_include_directories(regretlab_libraries INTERFACE ${PROJECT_SOURCE_DIR})
# A misspelt hook is an unused member function.
target_compile_options(regretlab_libraries INTERFACE
  -Wall -Wextra -Wunused-member-function -Werror -Wno-missing-field-initializers -ffp-contract=off)
target_link_libraries(regretlab PUBLIC regretlab_libraries)

foreach(level ${levels})
  add_library(${level} OBJECT ${${level}_sources})
  target_link_libraries(${level} PRIVATE regretlab_libraries)
  target_compile_options(${level} PRIVATE ${${level}_options})
  precompile_library_headers(${level})
  # The limit bounds the time to recompile after an edit to one file.
  group_into_units(${level} 20)
  target_sources(regretlab PRIVATE $<TARGET_OBJECTS:${level}>)
endforeach()

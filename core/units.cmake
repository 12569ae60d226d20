# Unity builds, precompiled headers and the compiler cache.

find_program(REGRETLAB_CCACHE ccache NO_CMAKE_FIND_ROOT_PATH)
if(REGRETLAB_CCACHE)
  # Paths are hashed relative to the checkout, so that all checkouts share results. ccache accepts
  # precompiled headers only with time_macros; no source uses __DATE__ or __TIME__.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
    CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_COMPILERTYPE=clang CCACHE_DEPEND=1
    CCACHE_PCH_EXTSUM=1 CCACHE_SLOPPINESS=time_macros,include_file_mtime,include_file_ctime
    ${REGRETLAB_CCACHE})
  # CMake's default also passes the header's absolute path, which ccache would hash as it is.
  set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -include-pch -Xclang <PCH_FILE>)
endif()

# Precompiles the commonest library headers for `target`, and any headers given after it.
function(precompile_library_headers target)
  set(headers <algorithm> <cmath> <functional> <map> <memory> <optional> <ranges> <span> <string>
    <variant> <vector> <nlohmann/json.hpp> <xsimd/xsimd.hpp> ${ARGN})
  target_precompile_headers(${target} PRIVATE ${headers})
  # A precompiled header holds absolute paths, so ccache hashes this file instead. It still hashes
  # every header that the precompiled one was made from.
  file(CONFIGURE OUTPUT CMakeFiles/${target}.dir/cmake_pch.hxx.pch.sum CONTENT "${headers}")
endfunction()

# Compiles the sources of `target` in units of at most `max_file_count` files, which share template
# instantiations. A unit's files come from one top-level directory or one family.
function(group_into_units target max_file_count)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
  get_target_property(files ${target} SOURCES)
  foreach(file ${files})
    file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR} ${file})
    string(REGEX MATCH "^(families/)?([a-z]+)" component ${path})
    list(APPEND components ${CMAKE_MATCH_2})
    list(APPEND files_of_${CMAKE_MATCH_2} ${file})
  endforeach()
  list(REMOVE_DUPLICATES components)
  foreach(component ${components})
    list(LENGTH files_of_${component} file_count)
    math(EXPR unit_count "(${file_count} + ${max_file_count} - 1) / ${max_file_count}")
    set(file_index 0)
    foreach(file ${files_of_${component}})
      math(EXPR unit_index "${file_index} * ${unit_count} / ${file_count}")
      set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${component}_${unit_index})
      math(EXPR file_index "${file_index} + 1")
    endforeach()
  endforeach()
endfunction()

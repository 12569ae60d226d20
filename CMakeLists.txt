cmake_minimum_required(VERSION 3.25)
project(regretlab LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(REGRETLAB_PREFIX "" CACHE PATH "Where the C++ libraries are installed; fetched if empty")

# Under Emscripten this builds the shipped module; natively, the tests under sanitizers.
if(EMSCRIPTEN)
  # Eigen stays scalar without -msse2.
  add_compile_options(-O3 -DNDEBUG -msimd128 -msse2 -fwasm-exceptions)
  add_link_options(-O3 -msimd128 -fwasm-exceptions -Wno-version-check)
  # Optimising at link time, without type names, makes the module smaller and short rounds faster.
  add_compile_options(-flto -fno-rtti -DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
  add_link_options(-flto -fno-rtti)
else()
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
    -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  include(CheckLinkerFlag)
  check_linker_flag(CXX -fuse-ld=lld REGRETLAB_HAS_LLD)
  if(REGRETLAB_HAS_LLD)
    add_link_options(-fuse-ld=lld)
  endif()
endif()

include(core/libraries.cmake)
include(core/units.cmake)
add_subdirectory(core)

if(EMSCRIPTEN)
  add_subdirectory(wasm)
else()
  enable_testing()
  add_subdirectory(tests/core)
  add_subdirectory(tests/fuzz)
endif()

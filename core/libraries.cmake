# The header-only libraries: from the toolchain's prefix if it has them, otherwise fetched.
include(FetchContent)
add_library(regretlab_libraries INTERFACE)

function(header_library name header repository tag folder)
  find_path(${name}_headers ${header}
    PATHS "${REGRETLAB_PREFIX}/include" PATH_SUFFIXES eigen3
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  if(NOT ${name}_headers)
    # SOURCE_SUBDIR names no folder, so the library's own build does not run.
    FetchContent_Declare(${name}
      GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${name})
    set(${name}_headers "${${name}_SOURCE_DIR}/${folder}")
  endif()
  target_include_directories(regretlab_libraries SYSTEM INTERFACE ${${name}_headers})
endfunction()

header_library(eigen Eigen/Core https://gitlab.com/libeigen/eigen.git 5.0.1 .)
header_library(xsimd xsimd/xsimd.hpp https://github.com/xtensor-stack/xsimd.git 14.2.0 include)
header_library(json nlohmann/json.hpp https://github.com/nlohmann/json.git v3.12.0 include)
header_library(fast_float fast_float/fast_float.h
  https://github.com/fastfloat/fast_float.git v8.1.0 include)
header_library(boost_math boost/math/special_functions/beta.hpp
  https://github.com/boostorg/math.git boost-1.91.0 include)

# WebAssembly has only a slow software long double. Arguments are checked before they reach Boost,
# whose error messages would bring all of iostream into the page.
target_compile_definitions(regretlab_libraries INTERFACE
  BOOST_MATH_STANDALONE BOOST_MATH_PROMOTE_DOUBLE_POLICY=false JSON_NO_IO)
if(EMSCRIPTEN)
  foreach(error DOMAIN POLE OVERFLOW EVALUATION ROUNDING)
    target_compile_definitions(regretlab_libraries INTERFACE
      BOOST_MATH_${error}_ERROR_POLICY=ignore_error)
  endforeach()
endif()

FetchContent_Declare(googletest
  GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.18.0 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS NAMES GTest PATHS "${REGRETLAB_PREFIX}" NO_DEFAULT_PATH)
FetchContent_MakeAvailable(googletest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(core_tests ${sources})
target_link_libraries(core_tests PRIVATE regretlab GTest::gtest_main)
target_compile_definitions(core_tests PRIVATE TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
precompile_library_headers(core_tests <gtest/gtest.h>)
group_into_units(core_tests 20)
set_target_properties(core_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The code under test is optimised; the tests themselves compile faster without.
target_compile_options(core_tests PRIVATE -O0)
add_test(NAME core COMMAND core_tests)

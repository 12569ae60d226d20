add_executable(fuzz_documents target.cpp mutator.cpp)
target_link_libraries(fuzz_documents PRIVATE regretlab)
target_link_options(fuzz_documents PRIVATE -fsanitize=fuzzer)
set_target_properties(fuzz_documents PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD ON)
target_compile_options(fuzz_documents PRIVATE -O0)

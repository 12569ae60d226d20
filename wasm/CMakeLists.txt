add_library(bindings OBJECT bindings.cpp strtod.cpp)
target_compile_options(bindings PRIVATE -Oz)
target_link_libraries(bindings PUBLIC regretlab embind)
target_link_options(bindings INTERFACE
  --oformat=js -sMODULARIZE -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=instantiateWasm
  -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0 -Wl,--wrap=strtod
  -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=2MB -sSTACK_SIZE=1MB)

# Links core.cjs and core.wasm into `output_directory`.
function(add_module target output_directory)
  add_executable(${target})
  target_link_libraries(${target} PRIVATE bindings)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME core SUFFIX .cjs RUNTIME_OUTPUT_DIRECTORY ${output_directory})
endfunction()

add_module(core ${PROJECT_BINARY_DIR})

# For `npm run dev`: the same object files, with no optimisation at link time.
# Emscripten skips wasm-opt at -O1.
add_module(core_development ${PROJECT_BINARY_DIR}/development)
set_target_properties(core_development PROPERTIES EXCLUDE_FROM_ALL ON)
target_link_options(core_development PRIVATE -Wl,--lto-O0,--lto-CGO0 -O1)

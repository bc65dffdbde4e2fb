file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(netloupe ${sources})
target_link_libraries(netloupe PRIVATE document)
set_target_properties(netloupe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

target_link_options(netloupe PRIVATE
  -fwasm-exceptions "$<$<CONFIG:MinSizeRel>:-flto;-Oz>" --profiling-funcs -lembind --emit-tsd=netloupe.d.ts
  -sMODULARIZE -sEXPORT_ES6 -sFILESYSTEM=0 -sEXPORTED_RUNTIME_METHODS=stackSave,stackRestore
  # The host hands over a compiled module, so the glue needs no loader and serves Node too.
  -sENVIRONMENT=web -sASSERTIONS=0 -sINCOMING_MODULE_JS_API=instantiateWasm,printErr
  # No eval, which a strict Content-Security-Policy forbids.
  -sDYNAMIC_EXECUTION=0
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB
  # Binaryen is older than the one that this Emscripten names, and works.
  -Wno-version-check)

# seam.d.ts declares the methods of document/methods.h, and all that they take and return.
add_executable(declare_seam tools/declare_seam.cpp)
target_link_libraries(declare_seam PRIVATE document)
target_link_options(declare_seam PRIVATE -fwasm-exceptions -O0 -sENVIRONMENT=node -sFILESYSTEM=0
                    "$<$<CONFIG:MinSizeRel>:-flto>" -Wno-version-check)
set_target_properties(declare_seam PROPERTIES SUFFIX .cjs)
add_custom_command(TARGET declare_seam POST_BUILD
  COMMAND node $<TARGET_FILE:declare_seam> > ${PROJECT_BINARY_DIR}/seam.d.ts)

# Sorting functions by name puts like beside like, which gzip rewards. The module with its names is
# kept for profilers.
if(NOT CMAKE_BUILD_TYPE STREQUAL MinSizeRel)
  return()
endif()
execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config BINARYEN_ROOT
                OUTPUT_VARIABLE binaryen OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
add_custom_command(TARGET netloupe POST_BUILD WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
  COMMAND ${CMAKE_COMMAND} -E rename netloupe.wasm netloupe-named.wasm
  COMMAND ${binaryen}/bin/wasm-opt netloupe-named.wasm -o netloupe.wasm
          --reorder-functions-by-name --strip-debug --enable-exception-handling --enable-simd
          --enable-bulk-memory --enable-sign-ext --enable-nontrapping-float-to-int
          --enable-mutable-globals --enable-reference-types --enable-multivalue)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(netloupe ${sources})
target_link_libraries(netloupe PRIVATE document)
set_target_properties(netloupe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

target_link_options(netloupe PRIVATE
  -fwasm-exceptions "$<$<CONFIG:MinSizeRel>:-flto;-Oz>" -lembind --emit-tsd=netloupe.d.ts
  -sMODULARIZE -sEXPORT_ES6 -sFILESYSTEM=0 -sEXPORTED_RUNTIME_METHODS=stackSave,stackRestore
  # The host hands over a compiled module, so the glue needs no loader and serves Node too.
  -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=instantiateWasm,printErr
  # No eval, which a strict Content-Security-Policy forbids.
  -sDYNAMIC_EXECUTION=0
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB
  # Binaryen is older than the one that this Emscripten names, and works.
  -Wno-version-check)

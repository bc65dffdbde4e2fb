file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(netloupe ${sources})
target_link_libraries(netloupe PRIVATE document)
set_target_properties(netloupe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

target_link_options(netloupe PRIVATE
  -fwasm-exceptions --profiling-funcs -lembind --emit-tsd=netloupe.d.ts
  -sMODULARIZE -sEXPORT_ES6 -sFILESYSTEM=0 -sEXPORTED_RUNTIME_METHODS=stackSave,stackRestore
  # The host hands over a compiled module, so the glue needs no loader and serves Node too.
  -sENVIRONMENT=web -sTEXTDECODER=2 -sASSERTIONS=0 -sINCOMING_MODULE_JS_API=instantiateWasm,printErr
  # No eval, which a strict Content-Security-Policy forbids.
  -sDYNAMIC_EXECUTION=0
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB -sMALLOC=emmalloc
  # Binaryen is older than the one that this Emscripten names, and works.
  -Wno-version-check)

# seam.d.ts declares the methods of document/methods.h, and all that they take and return.
add_executable(declare_seam tools/declare_seam.cpp)
target_link_libraries(declare_seam PRIVATE document)
target_link_options(declare_seam PRIVATE -fwasm-exceptions -O0 -sENVIRONMENT=node -sFILESYSTEM=0 -sASSERTIONS=0
                    "$<$<CONFIG:MinSizeRel>:-flto>" -Wno-version-check)
set_target_properties(declare_seam PROPERTIES SUFFIX .cjs)
add_custom_command(TARGET declare_seam POST_BUILD
  COMMAND node $<TARGET_FILE:declare_seam> > ${PROJECT_BINARY_DIR}/seam.d.ts)

if(NOT CMAKE_BUILD_TYPE STREQUAL MinSizeRel)
  return()
endif()

# Splitting reads the linker's relocations, and runs Binaryen's optimiser itself. So Emscripten gets
# -O1, at which it leaves the module as linked. The linker's -O0 keeps each part's strings together.
target_link_options(netloupe PRIVATE -flto -O1 -Wl,--lto-O2,-O0,--emit-relocs,-mllvm=-enable-merge-functions)
# The variant of the standard library that throws nothing, which goes before the usual one.
execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/embuilder build libc++-noexcept --lto COMMAND_ERROR_IS_FATAL ANY)
target_link_libraries(netloupe PRIVATE ${EMSCRIPTEN_SYSROOT}/lib/wasm32-emscripten/lto/libc++-noexcept.a)
list(TRANSFORM NETLOUPE_LESS_INLINING PREPEND -Wl,-mllvm= OUTPUT_VARIABLE options)
target_link_options(netloupe PRIVATE ${options})
execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config BINARYEN_ROOT
                OUTPUT_VARIABLE binaryen OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(GLOB splitter CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/split/*.ts)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/parts/done
  COMMAND node --no-warnings ${PROJECT_SOURCE_DIR}/scripts/split/main.ts ${PROJECT_BINARY_DIR} ${binaryen}
  DEPENDS netloupe parts.json ${splitter})
add_custom_target(parts ALL DEPENDS ${PROJECT_BINARY_DIR}/parts/done)

cmake_minimum_required(VERSION 3.25)
project(netloupe LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(EMSCRIPTEN)
  add_compile_options(-fwasm-exceptions -msimd128 $<$<CONFIG:MinSizeRel>:-flto> -fno-sized-deallocation -fno-rtti)
  add_link_options(-fno-rtti)
  add_compile_definitions(EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
  # Only netloupe's own Error is thrown. The standard library aborts instead: see wasm/memory.cpp.
  add_compile_definitions(_LIBCPP_HAS_NO_EXCEPTIONS)
endif()

include(cmake/dependencies.cmake)
include(cmake/libraries.cmake)
include(cmake/formats.cmake)

# Designated initialisers leave out fields on purpose.
add_compile_options(-Wall -Wextra -Werror -Wshorten-64-to-32 -Wno-missing-field-initializers)
# The download has a limit, which -Os would exceed.
add_compile_options($<$<CONFIG:MinSizeRel>:-Oz> -fno-c++-static-destructors)

# LLVM would inline each function that has one caller, and so make a few huge ones. A browser
# optimises a hot function whole, and can't switch to the result in the middle of a call, so small
# ones get fast much sooner. Twenty times the usual costs keep all but short functions apart.
set(NETLOUPE_LESS_INLINING -inline-instr-cost=100 -inline-call-penalty=500)

add_subdirectory(src)
if(EMSCRIPTEN)
  add_subdirectory(wasm)
else()
  enable_testing()
  add_subdirectory(tests)
endif()

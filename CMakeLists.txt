cmake_minimum_required(VERSION 3.25)
project(netloupe LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(EMSCRIPTEN)
  add_compile_options(-fwasm-exceptions -msimd128 $<$<CONFIG:MinSizeRel>:-flto>)
endif()

include(cmake/dependencies.cmake)
include(cmake/libraries.cmake)
include(cmake/formats.cmake)

# Designated initialisers leave out fields on purpose.
add_compile_options(-Wall -Wextra -Werror -Wshorten-64-to-32 -Wno-missing-field-initializers)
# The download has a limit, which -Os would exceed.
add_compile_options($<$<CONFIG:MinSizeRel>:-Oz> -fno-c++-static-destructors)

add_subdirectory(src)
if(EMSCRIPTEN)
  add_subdirectory(wasm)
else()
  enable_testing()
  add_subdirectory(tests)
endif()

find_program(FLATC flatc REQUIRED)

# Exposes one folder of headers. The prefix's whole include/ would give native headers to the
# WebAssembly build.
function(header_library name header)
  find_path(${name}_PARENT ${name}/${header} PATH_SUFFIXES include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  set(folder ${PROJECT_BINARY_DIR}/headers/${name})
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${${name}_PARENT}/${name} ${folder}/${name} SYMBOLIC)
  add_library(${name}_headers INTERFACE)
  target_include_directories(${name}_headers SYSTEM INTERFACE ${folder})
endfunction()

header_library(flatbuffers flatbuffers.h)
header_library(rapidjson reader.h)

find_path(PUGIXML_FOLDER pugixml.cpp HINTS $ENV{PUGIXML_SOURCE}/src NO_CMAKE_FIND_ROOT_PATH REQUIRED)
add_library(pugixml STATIC ${PUGIXML_FOLDER}/pugixml.cpp)
target_include_directories(pugixml SYSTEM PUBLIC ${PUGIXML_FOLDER})
# Keeps streams and XPath out of the module, and the builder's folders out of its assertions.
target_compile_definitions(pugixml PUBLIC PUGIXML_NO_STL PUGIXML_NO_XPATH)
target_compile_options(pugixml PRIVATE -w -fmacro-prefix-map=${PUGIXML_FOLDER}=pugixml
                       $<$<CONFIG:MinSizeRel>:-Oz> -fno-c++-static-destructors)
set_target_properties(pugixml PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)

if(EMSCRIPTEN)
  # Keeps streams out of the module.
  target_compile_definitions(flatbuffers_headers INTERFACE FLATBUFFERS_PREFER_PRINTF=1)
  # Leaves inlining to the compiler.
  target_compile_definitions(rapidjson_headers INTERFACE RAPIDJSON_FORCEINLINE=)

  enable_language(C)
  set(protobuf_BUILD_TESTS OFF CACHE BOOL "")
  set(protobuf_BUILD_PROTOC_BINARIES OFF CACHE BOOL "")
  set(protobuf_WITH_ZLIB OFF CACHE BOOL "")
  set(protobuf_INSTALL OFF CACHE BOOL "")
  set(CMAKE_POLICY_VERSION_MINIMUM 3.10)
  set(CMAKE_WARN_DEPRECATED OFF CACHE BOOL "")
  add_subdirectory($ENV{PROTOBUF_SOURCE} protobuf EXCLUDE_FROM_ALL SYSTEM)
  # Its messages name their source files, whose folder is the builder's own business.
  target_compile_options(libprotobuf-lite PRIVATE -w -fmacro-prefix-map=$ENV{PROTOBUF_SOURCE}=protobuf
                         $<$<CONFIG:MinSizeRel>:-Oz>)
  target_compile_options(libprotobuf-lite PRIVATE -include ${CMAKE_CURRENT_LIST_DIR}/protobuf_quiet.h)
  target_compile_definitions(libprotobuf-lite PRIVATE PROTOBUF_USE_EXCEPTIONS=0)
  set_target_properties(libprotobuf-lite PROPERTIES UNITY_BUILD OFF)
else()
  find_package(Protobuf REQUIRED)
endif()

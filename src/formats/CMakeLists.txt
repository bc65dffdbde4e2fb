# What readers share, per wire format and per family.
netloupe_library(reader formats/reader registry tensor)
netloupe_library(flat formats/flat reader flatbuffers_headers)
netloupe_library(proto formats/proto reader protobuf::libprotobuf-lite)
netloupe_library(lite formats/lite flat)
netloupe_schemas(lite formats/lite)

netloupe_library(formats formats/detect reader)

# netloupe_format(NAME DEPENDENCY...): the reader in NAME/, with metadata/NAME.json built in.
function(netloupe_format name)
  netloupe_library(${name} formats/${name} ${ARGN})
  netloupe_schemas(${name} formats/${name})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/table.cpp.in ${name}_table.cpp)
  target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}_table.cpp)
  target_compile_options(${name} PRIVATE --embed-dir=${PROJECT_SOURCE_DIR}/metadata)
  target_link_libraries(formats PUBLIC ${name})
endfunction()

netloupe_format(circle lite)
netloupe_format(mnn flat)
netloupe_format(om proto)
netloupe_format(onnx proto)
netloupe_format(rknn flat)
netloupe_format(tflite lite)
netloupe_format(tnn reader)

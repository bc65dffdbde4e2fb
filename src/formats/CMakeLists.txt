# What readers share, per wire format and per family.
netloupe_library(reader formats/reader registry tensor)
netloupe_library(flat formats/flat reader flatbuffers_headers)
netloupe_library(proto formats/proto reader protobuf::libprotobuf-lite)
netloupe_library(lite formats/lite flat)
netloupe_schemas(lite formats/lite)

netloupe_library(formats formats/detect reader)

# netloupe_format(NAME DEPENDENCY...): the reader in NAME/, with the table metadata/NAME.json.
function(netloupe_format name)
  netloupe_library(${name} formats/${name} ${ARGN})
  netloupe_schemas(${name} formats/${name})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/metadata/${name}.json
       ${PROJECT_BINARY_DIR}/assets/${name}.json SYMBOLIC)
  target_link_libraries(formats PUBLIC ${name})
endfunction()

netloupe_format(circle lite)
netloupe_format(mnn flat)
netloupe_format(om proto)
netloupe_format(onnx proto)
netloupe_format(rknn flat)
netloupe_format(tflite lite)
netloupe_format(tnn reader)

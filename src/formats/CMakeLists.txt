# What readers share, per wire format and per family.
netloupe_library(reader formats/reader ops registry)
netloupe_library(flat formats/flat reader flatbuffers_headers)
netloupe_library(proto formats/proto reader protobuf::libprotobuf-lite)
netloupe_library(aten formats/aten reader)
netloupe_library(ggml formats/ggml reader)
netloupe_library(lite formats/lite flat)
netloupe_schemas(lite formats/lite)

# Each format is the reader in NAME/, with the table metadata/NAME.json.
foreach(name ${NETLOUPE_FORMATS})
  netloupe_library(${name} formats/${name} ${${name}_USES})
  netloupe_schemas(${name} formats/${name})
  foreach(table ${${name}_TABLES})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/metadata/${table}.json
         ${PROJECT_BINARY_DIR}/assets/${table}.json SYMBOLIC)
  endforeach()
  list(JOIN ${name}_TABLES " " tables)
  string(APPEND format_tables "\"${tables}\", ")
  string(APPEND format_includes "#include \"formats/${name}/${name}.h\"\n")
  string(APPEND format_addresses "&${name}::kFormat, ")
  list(APPEND format_titles "${${name}_TITLE}")
endforeach()

list(POP_BACK format_titles last_title)
list(JOIN format_titles ", " format_titles)
string(APPEND format_titles " and ${last_title}")
set(generated ${PROJECT_BINARY_DIR}/generated/formats)
configure_file(detect/format_list.h.in ${generated}/format_list.h @ONLY)

netloupe_library(formats formats/detect reader)
target_include_directories(formats PRIVATE ${generated})
target_link_libraries(formats PRIVATE ${NETLOUPE_FORMATS})

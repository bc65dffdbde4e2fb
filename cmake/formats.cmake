# Reads src/formats/formats.json, the one list of formats. They are tried in its order, so formats
# with magic bytes come before those known by structure alone.
# Sets NETLOUPE_FORMATS to their names, and NAME_TITLE, NAME_USES and NAME_TABLES for each.
# The optional "tables" names those in metadata/ that a format shares, which load before its own.
set(format_list ${PROJECT_SOURCE_DIR}/src/formats/formats.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${format_list})
file(READ ${format_list} formats_json)

function(json_items result array)
  string(JSON count LENGTH "${array}")
  math(EXPR last "${count} - 1")
  set(items "")
  foreach(index RANGE ${last})
    string(JSON item GET "${array}" ${index})
    list(APPEND items "${item}")
  endforeach()
  set(${result} "${items}" PARENT_SCOPE)
endfunction()

json_items(entries "${formats_json}")
set(NETLOUPE_FORMATS "")
foreach(entry IN LISTS entries)
  string(JSON name GET "${entry}" name)
  string(JSON ${name}_TITLE GET "${entry}" title)
  string(JSON uses GET "${entry}" uses)
  json_items(${name}_USES "${uses}")
  string(JSON tables ERROR_VARIABLE no_tables GET "${entry}" tables)
  if(NOT no_tables)
    json_items(${name}_TABLES "${tables}")
  endif()
  list(APPEND ${name}_TABLES ${name})
  list(APPEND NETLOUPE_FORMATS ${name})
endforeach()

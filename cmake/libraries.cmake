# netloupe_library(NAME FOLDER DEPENDENCY...): the sources below src/FOLDER.
# A library sees only its own headers and those of its dependencies, so a wrong #include fails.
function(netloupe_library name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp)
  set(view ${PROJECT_BINARY_DIR}/headers/${name})
  get_filename_component(parent ${view}/${folder} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${folder} ${view}/${folder} SYMBOLIC)
  if(sources)
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC ${view})
    target_link_libraries(${name} PUBLIC ${ARGN})
    if(EMSCRIPTEN)
      list(TRANSFORM NETLOUPE_LESS_INLINING PREPEND "SHELL:-mllvm " OUTPUT_VARIABLE options)
      target_compile_options(${name} PRIVATE "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:INLINES_FULLY>>>:${options}>")
    endif()
  else()
    add_library(${name} INTERFACE)
    target_include_directories(${name} INTERFACE ${view})
    target_link_libraries(${name} INTERFACE ${ARGN})
  endif()
endfunction()

# Generates code for the schemas in src/FOLDER. NAME.fbs gives NAME_generated.h and its
# reflection data, assets/NAME.bfbs.
function(netloupe_schemas name folder)
  set(source ${PROJECT_SOURCE_DIR}/src/${folder})
  set(generated ${PROJECT_BINARY_DIR}/generated/${name})
  set(assets ${PROJECT_BINARY_DIR}/assets)
  file(MAKE_DIRECTORY ${generated} ${assets})
  target_include_directories(${name} SYSTEM PUBLIC ${generated})
  file(GLOB schemas CONFIGURE_DEPENDS ${source}/*.fbs)
  foreach(schema ${schemas})
    get_filename_component(stem ${schema} NAME_WE)
    add_custom_command(
      OUTPUT ${generated}/${stem}_generated.h ${assets}/${stem}.bfbs
      COMMAND ${FLATC} --cpp --scoped-enums --no-warnings -o ${generated} ${schema}
      COMMAND ${FLATC} --binary --schema --no-warnings -o ${assets} ${schema}
      DEPENDS ${schemas})
    target_sources(${name} PRIVATE ${generated}/${stem}_generated.h)
  endforeach()
endfunction()

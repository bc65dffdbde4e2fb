netloupe_library(sort sort)
netloupe_library(io io sort)
netloupe_library(model model io)
netloupe_library(json json model rapidjson_headers)
netloupe_library(seam seam json)
netloupe_library(registry registry json)
netloupe_library(tensor tensor model)
netloupe_library(ops ops tensor)
netloupe_library(analysis analysis ops registry seam)
netloupe_library(search search model)
netloupe_library(overlay overlay analysis)
netloupe_library(deploy deploy overlay)
netloupe_library(check check deploy)
netloupe_library(preview preview analysis)
netloupe_library(profile profile overlay rapidjson_headers)
netloupe_library(layout layout sort)
netloupe_library(simplify simplify analysis)
netloupe_library(view view analysis simplify)
netloupe_library(scene scene view overlay layout)
netloupe_library(weights weights overlay)
netloupe_library(report report overlay search simplify)
netloupe_library(compare compare report)

add_subdirectory(formats)

netloupe_library(document document check compare deploy formats preview profile scene report weights)

if(EMSCRIPTEN)
  target_link_options(io INTERFACE --js-library=${PROJECT_SOURCE_DIR}/wasm/host.js)

  # These work on a model that has been read and checked, and refuse a request before they hold
  # much. So they do without the code that frees memory after an exception, to be smaller.
  foreach(library analysis layout ops overlay scene simplify view)
    target_compile_options(${library} PRIVATE -fignore-exceptions)
  endforeach()

  # These walk or scan gigabytes, and little of them is in the code that every visitor downloads.
  # What of that only sets a scan up is marked [[gnu::cold]], and so stays small.
  foreach(library check compare proto tensor)
    target_compile_options(${library} PRIVATE $<$<CONFIG:MinSizeRel>:-O2>)
    set_property(TARGET ${library} PROPERTY INLINES_FULLY ON)
  endforeach()
endif()

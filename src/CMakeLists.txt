netloupe_library(io io)
netloupe_library(model model io)
netloupe_library(json json model rapidjson_headers)
netloupe_library(seam seam json)
netloupe_library(registry registry json)
netloupe_library(tensor tensor model)
netloupe_library(analysis analysis registry seam tensor)
netloupe_library(layout layout)
netloupe_library(scene scene analysis layout)
netloupe_library(report report analysis)

add_subdirectory(formats)

netloupe_library(document document formats scene report)

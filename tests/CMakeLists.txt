find_package(GTest REQUIRED)
find_package(flatbuffers REQUIRED)
find_package(ZLIB REQUIRED)

# An object of every program, because the readers in turn need its asset() and zlib, and Find
# its regular expressions.
add_library(assets OBJECT support/assets.cpp support/pattern.cpp support/zlib.cpp)
target_compile_definitions(assets PRIVATE NETLOUPE_ASSETS="${PROJECT_BINARY_DIR}/assets")
target_include_directories(assets PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(assets PRIVATE formats search ZLIB::ZLIB)

add_library(support STATIC support/sample.cpp support/dump.cpp support/zip.cpp)
target_sources(support INTERFACE $<TARGET_OBJECTS:assets>)
target_include_directories(support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(support PUBLIC formats flatbuffers::flatbuffers ZLIB::ZLIB)

# netloupe_test(NAME FOLDER DEPENDENCY...): the program NAME_test, from FOLDER/*.cpp.
function(netloupe_test name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "samples\\.cpp$")
  if(sources)
    add_executable(${name}_test ${sources})
    target_include_directories(${name}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    # Caps, so that a hostile file in a test fails it by what it makes a reader do.
    set_tests_properties(${name} PROPERTIES TIMEOUT 300
      ENVIRONMENT ASAN_OPTIONS=max_allocation_size_mb=512:hard_rss_limit_mb=2048)
  endif()
endfunction()

netloupe_test(io io io)
netloupe_test(model model model)
netloupe_test(seam seam seam)
netloupe_test(registry registry registry)
netloupe_test(tensor tensor tensor)
netloupe_test(layout layout layout)
netloupe_test(analysis analysis analysis support)
netloupe_test(deploy deploy deploy support)
target_sources(deploy_test PRIVATE analysis/sketch.cpp)
netloupe_test(search search search support)
netloupe_test(overlay overlay report support)
netloupe_test(view view view support)
netloupe_test(scene scene scene support)
netloupe_test(weights weights weights report)
netloupe_test(flat formats/flat support lite)
netloupe_test(proto formats/proto support proto)
netloupe_test(detect formats/detect support)

# Each format's *samples.cpp makes small models, which every test program of that format checks,
# and which netloupe-samples writes out for the other suites.
add_library(sample_checks OBJECT support/sample_checks.cpp)
target_link_libraries(sample_checks PUBLIC support GTest::gmock)
set(all_samples "")
foreach(format ${NETLOUPE_FORMATS})
  file(GLOB sources CONFIGURE_DEPENDS formats/${format}/*samples.cpp)
  if(sources)
    add_library(${format}_samples OBJECT ${sources})
    target_link_libraries(${format}_samples PUBLIC support ${format})
    netloupe_test(${format} formats/${format} ${format}_samples sample_checks analysis simplify)
    list(APPEND all_samples ${format}_samples)
  endif()
endforeach()
target_link_libraries(rknn_test PRIVATE check)
# Circle's tests compare it with TFLite.
target_link_libraries(circle_test PRIVATE tflite)

add_library(exercise STATIC fuzz/exercise.cpp)
target_link_libraries(exercise PUBLIC document support)
netloupe_test(document document exercise ${all_samples})
netloupe_test(check check check support)
netloupe_test(profile profile document support)

if(NETLOUPE_FUZZ)
  add_executable(profile_fuzzer fuzz/profile_target.cpp)
  target_link_options(profile_fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(profile_fuzzer PRIVATE document support)
  add_executable(pickle_fuzzer fuzz/pickle_target.cpp)
  target_link_options(pickle_fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(pickle_fuzzer PRIVATE exercise)
  foreach(format ${NETLOUPE_FORMATS})
    add_executable(${format}_fuzzer fuzz/target.cpp)
    target_compile_definitions(${format}_fuzzer PRIVATE FORMAT="${format}")
    target_link_options(${format}_fuzzer PRIVATE -fsanitize=fuzzer)
    target_link_libraries(${format}_fuzzer PRIVATE exercise)
  endforeach()
endif()

add_executable(netloupe-samples tools/samples.cpp)
target_link_libraries(netloupe-samples PRIVATE support ${all_samples})

add_executable(netloupe-native tools/native.cpp)
target_link_libraries(netloupe-native PRIVATE check support compare)

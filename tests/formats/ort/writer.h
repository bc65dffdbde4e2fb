// Writes ONNX Runtime's format, from JSON in the terms of src/formats/ort/ort.fbs.
#pragma once

#include <string>

#include "formats/flat/from_json.h"

namespace netloupe::testing::ort {

inline std::string session(const std::string& version, const std::string& graph) {
  flatbuffers::Parser parser;
  parse_or_throw(parser, read_file("src/formats/ort/ort.fbs") + "file_identifier \"ORTM\";");
  return from_json(parser, cat(R"({format_version: ")", version, R"(", model: {
      ir_version: 8, producer: "netloupe", producer_version: "1", version: 9223372036854775807,
      opsets: [{domain: "", version: 17}, {domain: "com.microsoft", version: 1},
               {domain: "ai.onnx.ml", version: 3}],
      metadata: [{key: "author", value: "tests"}], graph: {)",
                               graph, "}}}"));
}

inline std::string numbers_text(const std::string& bytes) {
  std::vector<std::string> numbers;
  for (const char byte : bytes) numbers.push_back(cat(static_cast<uint8_t>(byte)));
  return join(numbers, ",");
}

// The element type has ONNX's number, and `dims` is a list without its brackets.
inline std::string dense(const char* name, int element, const char* dims,
                         const std::string& bytes) {
  return cat(R"({name: ")", name, R"(", element: )", element, ", dims: [", dims, "], bytes: [",
             numbers_text(bytes), "]}");
}

// A float32 value. Sizes that aren't numbers are symbols.
inline std::string declared(const char* name, const char* sizes) {
  std::vector<std::string> axes;
  for (const std::string_view size : words(sizes)) {
    axes.push_back(parse_integer(size) ? cat("{size: {kind: 1, number: ", size, "}}")
                                       : cat(R"({size: {kind: 2, symbol: ")", size, R"("}})"));
  }
  return cat(R"({name: ")", name, R"(", type: {kind_type: TensorType, kind: {element: 1,
             shape: {axes: [)",
             join(axes, ","), "]}}}}");
}

Files convnet();
Files branches();
Files deferred();
Files tensors();

}  // namespace netloupe::testing::ort

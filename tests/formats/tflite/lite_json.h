// Writes TensorFlow Lite and Circle files from JSON.
#pragma once

#include <flatbuffers/flexbuffers.h>

#include <string>
#include <vector>

#include "formats/flat/from_json.h"

namespace netloupe::testing {

inline void replace_once(std::string& text, const std::string& from, const std::string& to) {
  const size_t place = text.find(from);
  if (place == std::string::npos) throw std::logic_error("the schema has no " + from);
  text.replace(place, from.size(), to);
}

// What makes the shared schema a vendor's whole one. It is declared apart from the readers' own
// .fbs files, so that the tests hold one against the other.
struct Dialect {
  const char* identifier;
  const char* tables;
  const char* options;
  const char* quantization_details;
  const char* tensor_field;
  const char* model_fields;
};

inline std::string lite_file(const Dialect& dialect, const std::string& json) {
  std::string schema =
      read_file("src/formats/lite/operator.fbs") + read_file("src/formats/lite/lite.fbs");
  replace_once(schema, "include \"operator.fbs\";", "");
  replace_once(schema, "root_type Operator;", "");
  replace_once(schema, "union BuiltinOptions {",
               cat(dialect.tables, "union BuiltinOptions {", dialect.options));
  replace_once(schema, "{ CustomQuantization }",
               cat("{ CustomQuantization, ", dialect.quantization_details, "}"));
  replace_once(schema, "vendor_field: ubyte = null;", dialect.tensor_field);
  replace_once(schema, "[SignatureDef];", cat("[SignatureDef];", dialect.model_fields));
  flatbuffers::Parser parser;
  parse_or_throw(parser, cat(schema, "file_identifier \"", dialect.identifier, "\";"));
  return from_json(parser, json);
}

inline std::string tflite_file(const std::string& json) {
  constexpr Dialect kTflite{
      .identifier = "TFL3",
      .tables = R"(
        table BatchMatMulOptions { adj_x: bool; adj_y: bool; }
        table FutureOptions { size: int; }
        table Blockwise { scales: int; zero_points: int; block_size: int; }
        table MultiAxis { scales: int; zero_points: int; block_size: int; axes: [int]; }
        table Group { name: string; }
        table External { id: uint; group: uint; offset: ulong; length: ulong; packing: string; })",
      .options = "BatchMatMulOptions = 101, FutureOptions = 200,",
      .quantization_details = "Blockwise, MultiAxis, FutureOptions",
      .tensor_field = "external_buffer: uint;",
      .model_fields = "external_buffer_groups: [Group]; external_buffers: [External];"};
  return lite_file(kTflite, json);
}

inline std::string circle_file(const std::string& json) {
  constexpr Dialect kCircle{
      .identifier = "CIR0",
      .tables = R"(
        table BatchMatMulOptions { adjoint_lhs: bool; adjoint_rhs: bool; }
        table RoPEOptions { mode: int; }
        table RmsNormOptions { epsilon: float; }
        table InstanceNormOptions { epsilon: float; activation: ActivationFunctionType; }
        table MX { axis: int; }
        table Blockwise { scales: int; zero_points: int; block_size: int; })",
      .options =
          "BatchMatMulOptions = 101, RoPEOptions = 249, RmsNormOptions, InstanceNormOptions = 254,",
      .quantization_details = "MX, Blockwise",
      .tensor_field = "compression_type: byte;",
      .model_fields = ""};
  return lite_file(kCircle, json);
}

// Bytes as a JSON array.
inline std::string json_bytes(const std::string& bytes) {
  std::string text = "[";
  for (const char byte : bytes) text += cat(static_cast<uint8_t>(byte), ",");
  return text + "]";
}

// The model's field `buffers`: the empty buffer 0, and then these.
inline std::string json_buffers(const std::vector<std::string>& contents) {
  std::string text = "buffers: [{},";
  for (const std::string& bytes : contents) text += cat("{data: ", json_bytes(bytes), "},");
  return text + "]";
}

inline std::string flexbuffer_of(const char* json) {
  flexbuffers::Builder builder;
  flatbuffers::Parser parser;
  if (!parser.ParseFlexBuffer(json, nullptr, &builder)) throw std::logic_error(parser.error_);
  return {builder.GetBuffer().begin(), builder.GetBuffer().end()};
}

}  // namespace netloupe::testing

// Writes MNN models from JSON, and IDST streams, for samples and tests.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "formats/flat/from_json.h"
#include "io/text.h"
#include "support/sample.h"

namespace netloupe::testing::mnn {

// The fields of a Net, without the braces.
inline std::string net(const std::string& fields) {
  // Parsing the schema takes far longer than parsing a model.
  static flatbuffers::Parser parser;
  if (parser.root_struct_def_ == nullptr) {
    parse_or_throw(parser, read_file("src/formats/mnn/mnn.fbs"));
  }
  return from_json(parser, "{" + fields + "}");
}

template <class Number>
std::string list(const std::vector<Number>& numbers) {
  std::vector<std::string> texts;
  texts.reserve(numbers.size());
  for (const Number number : numbers) texts.push_back(cat(number));
  return "[" + join(texts, ", ") + "]";
}

inline std::string byte_list(const std::string& bytes) {
  return list(std::vector<int8_t>(bytes.begin(), bytes.end()));
}

// `head` is the type and the name, and `table` its table's name and fields: "Axis {axis: 1}".
inline std::string op(const std::string& head, const std::vector<int>& inputs,
                      const std::vector<int>& outputs, const std::string& table = "") {
  const std::vector<std::string_view> parts = words(head);
  const size_t brace = table.find('{');
  const std::string main =
      table.empty() ? ""
                    : cat(", main_type: ", table.substr(0, brace), ", main: ", table.substr(brace));
  return cat("{type: ", parts[0], ", name: \"", parts[1], "\", inputIndexes: ", list(inputs),
             ", outputIndexes: ", list(outputs), main, "}");
}

inline std::string names(const std::string& spaced) {
  std::vector<std::string> texts;
  for (const std::string_view name : words(spaced)) texts.push_back(cat("\"", name, "\""));
  return "[" + join(texts, ", ") + "]";
}

inline std::string graph(const std::string& tensors, const std::vector<std::string>& ops) {
  return cat("tensorName: ", names(tensors), ", oplists: [", join(ops, ",\n"), "]");
}

inline std::string packed(const std::vector<uint32_t>& numbers, uint32_t bits) {
  std::string bytes((numbers.size() * bits + 7) / 8, '\0');
  size_t place = 0;
  for (const uint32_t number : numbers) {
    for (uint32_t bit = bits; bit-- > 0; ++place) {
      bytes[place / 8] =
          static_cast<char>(bytes[place / 8] | (number >> bit & 1) << (7 - place % 8));
    }
  }
  return bytes;
}

// The table has every value from `lowest` to `highest`, in descending order.
inline std::string table_and_indexes(const std::vector<int>& values, int lowest, int highest) {
  std::string bytes(1, static_cast<char>(highest - lowest + 1));
  for (int value = highest; value >= lowest; --value) bytes += static_cast<char>(value);
  std::vector<uint32_t> indexes;
  indexes.reserve(values.size());
  for (const int value : values) indexes.push_back(value - lowest);
  const int bits = std::max(1, std::bit_width(static_cast<uint32_t>(highest - lowest)));
  return bytes + packed(indexes, bits);
}

inline std::string stream_dims(size_t rows, size_t count) {
  return "\2" +
         bytes_of<uint16_t>({static_cast<uint16_t>(rows), static_cast<uint16_t>(count / rows)});
}

inline std::string dense_stream(size_t rows, const std::vector<int>& values, int lowest,
                                int highest) {
  return stream_dims(rows, values.size()) + table_and_indexes(values, lowest, highest);
}

// Lists the values that aren't 0, and a 0 wherever a step would not fit in 3 bits.
inline std::string sparse_stream(size_t rows, const std::vector<int>& values, int lowest,
                                 int highest) {
  std::vector<uint32_t> steps;
  std::vector<int> listed;
  uint32_t last = 0;
  for (uint32_t position = 0; position < values.size(); ++position) {
    if (values[position] == 0 && position - last < 7) continue;
    steps.push_back(position - last);
    listed.push_back(values[position]);
    last = position;
  }
  return stream_dims(rows, values.size()) +
         bytes_of<uint32_t>({static_cast<uint32_t>(steps.size())}) + "\3" + packed(steps, 3) +
         table_and_indexes(listed, lowest, highest);
}

// The samples that tests vary.
Files convnet();
Files external();

}  // namespace netloupe::testing::mnn

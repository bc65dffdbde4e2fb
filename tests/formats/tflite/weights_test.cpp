#include <gmock/gmock.h>

#include <numeric>

#include "formats/tflite/lite_json.h"
#include "support/real_values.h"

namespace netloupe::testing {
namespace {

// A fully connected layer, whose weights "w" have these fields and bytes.
Model dense_layer(const char* data_type, const char* weight_fields, const std::string& bytes,
                  const char* format = "DEFAULT") {
  const std::string tensors = cat("{type: ", data_type, "}, {name: \"w\", buffer: 1, ",
                                  weight_fields, "}, {type: ", data_type, "}");
  return open(
      {{"m.tflite", tflite_file(cat("{operator_codes: [{builtin_code: 9}],", json_buffers({bytes}),
                                    ", subgraphs: [{tensors: [", tensors,
                                    R"(], operators: [{inputs: [0, 1], outputs: [2],
      builtin_options_type: FullyConnectedOptions, builtin_options: {weights_format: )",
                                    format, "}}]}]}"))}});
}

TEST(TfliteWeights, AHybridOperatorReadsUint8AsSigned) {
  const char* weights = "type: UINT8, shape: [1, 2], quantization: {scale: [0.5]}";
  EXPECT_EQ(real_values(dense_layer("FLOAT32", weights, "\x81\x02"), "w"), (Floats{-63.5, 1}));
  EXPECT_EQ(real_values(dense_layer("UINT8", weights, "\x81\x02"), "w"), (Floats{64.5, 1}));
}

TEST(TfliteWeights, ShuffledOnesAreInOrder) {
  Floats counting(128);
  std::iota(counting.begin(), counting.end(), 0);

  std::string tiles;
  for (const int start : {0, 32, 64, 96, 16, 48, 80, 112}) {
    for (int column = 0; column < 16; ++column) tiles += static_cast<char>(start + column);
  }
  const char* bytes = "type: UINT8, shape: [4, 32], quantization: {scale: [1], zero_point: [128]}";
  EXPECT_EQ(real_values(dense_layer("UINT8", bytes, tiles, "SHUFFLED4x16INT8"), "w"), counting);

  std::vector<float> columns;
  for (const int start : {0, 1, 2, 3, 64, 65, 66, 67}) {
    for (int row = 0; row < 16; ++row) columns.push_back(static_cast<float>(start + 4 * row));
  }
  const Model floats =
      dense_layer("FLOAT32", "shape: [32, 4]", bytes_of(columns), "SHUFFLED16x1FLOAT32");
  EXPECT_EQ(real_values(floats, "w"), counting);
}

}  // namespace
}  // namespace netloupe::testing

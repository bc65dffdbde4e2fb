#include <cmath>
#include <filesystem>
#include <fstream>

#include "formats/tnn/writer.h"

namespace netloupe::testing::tnn {
namespace {

std::string filler(const std::vector<int32_t>& dims) {
  size_t count = 1;
  for (const int32_t size : dims) count *= static_cast<size_t>(size);
  std::vector<float> numbers(count);
  for (size_t index = 0; index < count; ++index) {
    numbers[index] = (static_cast<float>(index * 7 % 17) - 8) / 32;
  }
  return floats(kV2, numbers, dims);
}

// Lists of every kind, and a graph without its weight file.
Files parameters() {
  return {{"parameters.tnnproto",
           proto(kV2, "image 4 1 3 8 8 0 : ids 2 1 4 3 : old 4 1 3 2 2", "boxes mean tiled new",
                 {"Deconvolution up 1 1 image big 3 1 3 2 2 2 2 0 0 0 -1 1 1 2",
                  "StridedSlice crop 1 1 big part 4 0 0 2 2 4 0 0 -2 0 4 1 1 1 2",
                  ("PriorBox priors 2 1 part image boxes 1 30 1 60 0 1 4 0.1 0.1 0.2 0.2 2 1 2 0 0 "
                   "8 8 0.5"),
                  "PadV2 pad 1 1 image padded 4 0 0 1 1 0 0 2 2 1 0.5",
                  "Reshape flat 1 1 padded rows 0 3 3 0 3 -1 0",
                  "ReduceMean average 1 1 rows mean 1 1 2", "Tile repeat 1 1 ids tiled 2 3",
                  "Cumsum sum 2 1 old axis new 1 0.5 exclusive"})}};
}

// The constants section, a stored operand on either side, and int8 storage for a float layer.
Files constants() {
  const std::string text = proto(
      kV2, "ids 2 1 2 3", "out",
      {"Gather embed 1 1 ids words 0 1 0", "LayerNorm norm 3 1 words gamma beta normal 1 1e-05",
       "DynamicRangeQuantizedMatMul project 1 1 normal projected 1",
       "Sub invert 1 1 projected out 0"});
  const std::string records = weight_file(
      kV2, {record("Gather", "embed", word(1) + floats(kV2, {1, 2, 3, 4, 5, 6}, {3, 2}) + word(0)),
            record("MatMul", "project",
                   buffer(kV2, kInt8, bytes_of<int8_t>({2, -4}), {2, 1}) + floats(kV2, {0.25})),
            record("Sub", "invert", floats(kV2, {1}))});
  const std::string section = word(kV2) + word(3) + str("gamma") +
                              buffer(kV2, kInt8, bytes_of<int8_t>({10, 20}), {2}) +
                              str("gamma_dynamic_range_quant_scale") + floats(kV2, {0.5}) +
                              str("beta") + floats(kV2, {0, 1}, {2});
  return {{"constants.tnnproto", text}, {"constants.tnnmodel", records + section}};
}

// The weights are holes in the file, so writing them takes no time.
void write_heavy(const std::string& path, uint32_t nodes, uint64_t weight_bytes) {
  const auto channels = static_cast<int32_t>(
      std::max(1.0, std::sqrt(static_cast<double>(weight_bytes) / sizeof(float) / nodes)));
  const uint64_t size = sizeof(float) * channels * channels;
  if (size > INT32_MAX) fail("a TNN buffer can't hold ", size, " bytes");

  std::ofstream weights(std::filesystem::path(path).replace_extension(".tnnmodel"),
                        std::ios::binary);
  weights << word(kV2) << word(nodes);
  std::vector<std::string> layers;
  for (uint32_t index = 0; index < nodes; ++index) {
    const std::string name = cat("conv", index);
    layers.push_back(cat("Convolution ", name, " 1 1 x", index, " x", index + 1, " 1 ", channels,
                         " ", channels, " 1 1 1 1 0 0 0 -1 1 1 0"));
    weights << convolution(name, false,
                           buffer_header(kV2, kFloat, size, {channels, channels, 1, 1}));
    weights.seekp(static_cast<std::streamoff>(size - sizeof(float)), std::ios::cur);
    weights << bytes_of<float>({index + 1 == nodes ? 42.0F : 1.0F});
  }
  if (!weights.flush()) fail("can't write the weights of ", path);
  write_file(path, proto(kV2, cat("x0 4 1 ", channels, " 8 8 0"), cat("x", nodes), layers));
}

const Sample kConvnet("tnn", convnet);
const Sample kVersion1("tnn", version_1);
const Sample kQuantized("tnn", quantized);
const Sample kParameters("tnn", parameters);
const Sample kConstants("tnn", constants);
const HeavySample kHeavy("tnn", write_heavy);

}  // namespace

Files convnet() {
  const std::string text =
      proto(kV2, "image 4 1 3 32 32 0", "probabilities",
            {"Convolution stem 1 1 image features 1 3 8 3 3 2 2 1 1 1 -1 1 1 1",
             "Convolution depthwise 1 1 features spatial 8 1 8 3 3 1 1 1 1 1 -1 1 1 2",
             "Convolution pointwise 1 1 spatial mixed 1 8 8 1 1 1 1 0 0 1 -1 1 1 0",
             "Add residual 2 1 features mixed sum 1",
             "Pooling pool 1 1 sum pooled 1 0 0 1 1 0 0 -1 -1 -1 0",
             "InnerProduct classifier 1 1 pooled logits 10 1 0 1",
             "Softmax softmax 1 1 logits probabilities 1"});
  const std::string weights = weight_file(
      kV2,
      {convolution("stem", true, filler({8, 3, 3, 3}), filler({8})),
       convolution("depthwise", true, filler({8, 1, 3, 3}), filler({8})),
       convolution("pointwise", true, filler({8, 8, 1, 1}), filler({8})),
       record("InnerProduct", "classifier", str("classifier") + filler({10, 8}) + filler({10}))});
  return {{"convnet.tnnproto", text}, {"convnet.tnnmodel", weights}};
}

// No buffer has dims. The first convolution is float16, and gives its total input channels.
Files version_1() {
  const std::string text =
      proto(kV1, "x 1 4 2 2", "y",
            {"Convolution conv 1 1 x a 2 4 2 1 1 1 1 0 0 0 -1 1 1", "PReLU leak 1 1 a b 1 0",
             "Mul gain 1 1 b c 1", "InnerProduct dense 1 1 c y 1 0 0 1"});
  const std::string halves = bytes_of<uint16_t>({0x3C00, 0xC000, 0x3800, 0});
  const std::string weights = weight_file(
      kV1, {convolution("conv", false, buffer(kV1, kHalf, halves)),
            record("PReLU", "leak", str("leak") + floats(kV1, {0.125})),
            record("Mul", "gain", floats(kV1, {2, 3})),
            record("InnerProduct", "dense",
                   str("dense") + floats(kV1, {1, 2, 3, 4, 5, 6, 7, 8}) + floats(kV1, {}))});
  return {{"version_1.tnnproto", text}, {"version_1.tnnmodel", weights}};
}

// The first convolution has scales alone, and the second zero points too.
Files quantized() {
  const std::string text = proto(
      kV2, "x 4 1 2 1 1 0", "z",
      {"QuantizedConvolution old 1 1 x a 1 2 2 1 1 1 1 0 0 1 -1 1 1 1",
       "QuantizedConvolution new 1 1 a y 1 2 1 1 1 1 1 0 0 0 -1 1 1 0", "Softmax softmax 1 1 y b 1",
       "QuantizedConvolution lost 1 1 b z 1 1 1 1 1 1 1 0 0 0 -1 1 1 0"});
  const auto int8s = [](const std::vector<int8_t>& numbers) {
    return buffer(kV2, kInt8, bytes_of(numbers));
  };
  const auto int32s = [](const std::vector<int32_t>& numbers) {
    return buffer(kV2, kInt32, bytes_of(numbers));
  };
  const std::string weights = weight_file(
      kV2,
      {record("BlobScale", "x_scale_data_", floats(kV2, {2, 4}) + int32s({0, 0})),
       convolution("old", true, int8s({1, -2, 3, 4}), int32s({8, -8}) + floats(kV2, {0.5, 0.25})),
       record("BlobScale", "a_scale_data_", floats(kV2, {0.25}) + int32s({0})),
       convolution("lost", false, int8s({1}), floats(kV2, {0.5})),
       record("BlobScale", "y_scale_data_", int8s({-3}) + floats(kV2, {0.125}) + int32s({0})),
       convolution("new", false, int8s({5, 7}), int8s({1}) + floats(kV2, {0.5}))});
  return {{"quantized.tnnproto", text}, {"quantized.tnnmodel", weights}};
}

}  // namespace netloupe::testing::tnn

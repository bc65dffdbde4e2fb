#include <bit>

#include "formats/ncnn/writer.h"
#include "support/zip.h"

namespace netloupe::testing::ncnn {
namespace {

std::vector<float> filler(size_t count) {
  std::vector<float> numbers(count);
  for (size_t index = 0; index < count; ++index) {
    numbers[index] = (static_cast<float>(index * 7 % 17) - 8) / 32;
  }
  return numbers;
}

Files without_ids() {
  return {{"without_ids.param",
           "4 5\n"
           "Input data 0 1 data 3 8 6\n"
           "Convolution conv 1 1 data conv 4 3 1 2 0 1 108\n"
           "Slice halves 1 2 conv left right 2 1 -233\n"
           "Eltwise sum 2 1 left right out 1 2 0.5 2.0\n"}};
}

const Sample kSamples[] = {{"ncnn", convnet},
                           {"ncnn", encodings},
                           {"ncnn", binary},
                           {"ncnn", without_ids},
                           {"ncnn", pnnx}};

}  // namespace

Files convnet() {
  return {{"convnet.param",
           param({"Input image 0 1 image 0=8 1=8 2=3",
                  "Convolution stem 1 1 image stem 0=4 1=3 3=2 4=1 5=1 6=108 9=1",
                  "Split fork 1 2 stem stem_0 stem_1",
                  "ConvolutionDepthWise depthwise 1 1 stem_0 depthwise 0=4 1=3 4=1 6=36 7=4",
                  "BatchNorm norm 1 1 depthwise norm 0=4 1=1.000000e-05",
                  "BinaryOp sum 2 1 norm stem_1 sum", "Pooling pool 1 1 sum pool 0=1 4=1",
                  "InnerProduct head 1 1 pool logits 0=2 1=1 2=8",
                  "Softmax softmax 1 1 logits scores 1=1"})},
          {"convnet.bin", float32(filler(108)) + plain(filler(4)) + float32(filler(36)) +
                              plain({1, 2, 3, 4}) + plain({5, 6, 7, 8}) + plain({9, 10, 11, 12}) +
                              plain({13, 14, 15, 16}) + float32(filler(8)) + plain({0.5, -0.5})}};
}

Files encodings() {
  const std::string text = param(
      {"Input x 0 1 x", "Convolution half 1 1 x a 0=1 1=1 6=3",
       "Convolution whole 1 1 a b 0=2 1=1 6=2 8=102",
       "ConvolutionDepthWise groups 1 1 b c 0=4 1=1 6=4 7=2 8=1",
       "InnerProduct indexed 1 1 c d 0=1 2=3", "InnerProduct later 1 1 d e 0=1 2=1 8=2",
       "MemoryData table 0 1 table 0=3 1=1", "Gemm six 1 1 table f 3=1 5=1 8=2 9=3 18=600",
       "Gemm four 1 1 table g 3=1 5=1 8=2 9=3 18=410", "LSTM memory 1 1 table h 0=1 1=12 8=2"});
  const std::string weights =
      float16({0x3C00, 0xC000, 0x3800}) + int8({10, -20}) + plain({10, 5}) + plain({127}) +
      plain({4}) + int8({1, 2, 4, 8}) + plain({2, 4}) + plain({4}) + palette({3, 0, 255}) +
      float32({0.25}) + plain({508}) + plain({1}) + plain({7, 8, 9}) +
      // 1, -2, 31 and -32, 0, 5 in six bits; then 1, -2, 7 and -8, 0, 5 in four.
      tagged(0x000D4B38, std::string("\x81\xFF\x01\x20\x50\x00", 6)) + plain({1, 2}) +
      tagged(0x000D4B38, "\xE1\x07\x08\x05") + plain({1, 2}) + plain({1, 1, 1}) +
      int8({1, 2, 3, 2, 4, 6, 4, 8, 12, 8, 16, 24}) + float32({0, 0, 0, 0}) + int8({1, 1, 1, 1}) +
      plain({1, 2, 4, 8}) + plain({1, 1, 1, 1});
  return {{"encodings.param", text}, {"encodings.bin", weights}};
}

Files binary() {
  const auto bits = [](float number) { return std::bit_cast<int32_t>(number); };
  const std::string header = bytes_of<int32_t>({7767517, 4, 4});
  const std::string input = bytes_of<int32_t>({16, 0, 1, 0, 0, 2, 1, 2, 2, 1, -233});
  const std::string convolution = bytes_of<int32_t>(
      {6, 1, 1, 0, 1, 0, 2, 1, 1, 6, 2, 9, 2, -23310, 1, bits(0.25), 18, bits(1), -233});
  const std::string reshape = bytes_of<int32_t>({27, 1, 1, 1, 2, -23406, 5}) +
                              std::string("-1,0c\0\0\0", 8) + bytes_of<int32_t>({-233});
  const std::string custom = bytes_of<int32_t>({256, 1, 1, 2, 3, 0, -7, 1, bits(1.5), -233});
  return {{"binary.param.bin", header + input + convolution + reshape + custom},
          {"binary.bin", float32({3, 4})}};
}

Files pnnx() {
  const std::string text = param(
      {"pnnx.Input in 0 1 0 #0=(%batch,2)f32",
       "nn.Linear fc 1 1 0 1 bias=True in_features=2 out_features=1 @bias=(1)f32 @weight=(1,2)f32",
       "pnnx.Attribute shift 0 1 2 @data=(1)f16 #2=(1)f16",
       "pnnx.Expression sum 2 1 1 2 3 expr=add(@0,@1)",
       "F.layer_norm norm 2 1 2 3 4 eps=1.000000e-05 normalized_shape=(1) $bias=2 $input=3",
       "models.Head head 1 1 4 5 size=None scales=(0.5,2) @m.0.bias=(1)i64 #5=(?,1)f32",
       "pnnx.Output out 1 0 5"});
  return {{"torch.pnnx.param", text},
          {"torch.pnnx.bin", zipped({{"fc.bias", plain({0.5})},
                                     {"fc.weight", plain({1, 2})},
                                     {"shift.data", bytes_of<uint16_t>({0x4000})},
                                     {"head.m.0.bias", bytes_of<int64_t>({-3})}},
                                    {.zip64 = true})}};
}

}  // namespace netloupe::testing::ncnn

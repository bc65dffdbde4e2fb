// A chain of 1×1 convolutions, for benchmarks.
#include <algorithm>
#include <cmath>
#include <fstream>

#include "mnn_generated.h"
#include "support/sample.h"

namespace netloupe::testing::mnn {
namespace {

namespace schema = netloupe::mnn::schema;
using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

// A flatbuffer ends at 2 GiB, and the graph needs some of that.
constexpr uint64_t kMostBytesInside = 2'000'000'000;

Offset<schema::Convolution2D> convolution(FlatBufferBuilder& builder, int32_t channels,
                                          const std::vector<float>* weights,
                                          const std::vector<int64_t>* external) {
  schema::Convolution2DCommonBuilder common(builder);
  common.add_inputCount(channels);
  common.add_outputCount(channels);
  return schema::CreateConvolution2DDirect(builder, common.Finish(), weights, nullptr, 0, 0, 0,
                                           external);
}

void write_heavy(const std::string& path, uint32_t nodes, uint64_t weight_bytes) {
  const auto channels = static_cast<int32_t>(
      std::max(1.0, std::sqrt(static_cast<double>(weight_bytes) / sizeof(float) / nodes)));
  const int64_t size = int64_t{4} * channels * channels;
  const bool is_inside = weight_bytes < kMostBytesInside;
  std::vector<float> weights(is_inside ? size / 4 : 0, 0.5F);

  FlatBufferBuilder builder((is_inside ? weight_bytes : 0) + uint64_t{200} * nodes + 1024);
  const std::vector<int32_t> dims{1, channels, 8, 8};
  const std::vector<int32_t> first{0};
  const Offset<schema::Input> input = schema::CreateInputDirect(builder, &dims);
  std::vector ops{schema::CreateOpDirect(builder, nullptr, schema::OpParameter::Input,
                                         input.Union(), "x0", &first, schema::OpType::Input)};
  std::vector names{builder.CreateString("x0")};
  for (int32_t index = 0; std::cmp_less(index, nodes); ++index) {
    if (is_inside && std::cmp_equal(index + 1, nodes)) weights.back() = 42;
    const std::vector<int64_t> external{index * size, size, 0};
    const Offset<schema::Convolution2D> table = convolution(
        builder, channels, is_inside ? &weights : nullptr, is_inside ? nullptr : &external);
    const std::vector<int32_t> inputs{index};
    const std::vector<int32_t> outputs{index + 1};
    ops.push_back(schema::CreateOpDirect(builder, &inputs, schema::OpParameter::Convolution2D,
                                         table.Union(), cat("conv", index).c_str(), &outputs,
                                         schema::OpType::Convolution));
    names.push_back(builder.CreateString(cat("x", index + 1)));
  }
  builder.Finish(schema::CreateNetDirect(builder, nullptr, nullptr, 0, &ops, nullptr,
                                         schema::ForwardType::CPU, schema::NetSource::ONNX,
                                         &names));
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize());
  if (!file.flush()) fail("can't write ", path);
  if (is_inside) return;

  // All but the last weight are a hole in the file.
  std::ofstream companion(path + ".weight", std::ios::binary);
  companion.seekp(nodes * size - 4);
  if (!(companion << bytes_of<float>({42})).flush()) fail("can't write the weights of ", path);
}

const HeavySample kHeavy("mnn", write_heavy);

}  // namespace
}  // namespace netloupe::testing::mnn

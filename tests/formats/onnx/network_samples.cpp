// Models that look like real ones, for the browser tests and the start screen.
#include <cmath>

#include "formats/onnx/writer.h"

namespace netloupe::testing::onnx {
namespace {

// Names nodes and weights as PyTorch's exporter does. Each layer returns its output's name.
class Network {
 public:
  std::string layer(const std::string& type, const std::string& scope, const Names& inputs,
                    const std::string& attributes = "", std::string result = "") {
    const std::string name = cat("/", scope, "/", type);
    if (result.empty()) result = name + "_output";
    nodes_ += node(type, name, inputs, {result}, attributes);
    return result;
  }

  // `filter` is outputs, inputs and side.
  std::string conv(const std::string& scope, const std::string& data, const Ints& filter,
                   int64_t stride = 1) {
    const int64_t side = filter[2];
    return layer("Conv", scope, with_weights(scope, data, {filter[0], filter[1], side, side}),
                 ints_attribute("kernel_shape", {side, side}) +
                     ints_attribute("pads", Ints(4, side / 2)) +
                     ints_attribute("strides", {stride, stride}));
  }

  std::string conv_relu(const std::string& scope, const std::string& data, const Ints& filter,
                        int64_t stride = 1) {
    return layer("Relu", scope, {conv(scope, data, filter, stride)});
  }

  std::string max_pool(const std::string& scope, const std::string& data, int64_t stride) {
    return layer("MaxPool", scope, {data},
                 ints_attribute("kernel_shape", {3, 3}) + ints_attribute("pads", {1, 1, 1, 1}) +
                     ints_attribute("strides", {stride, stride}));
  }

  std::string classifier(const std::string& data, int64_t channels, const std::string& result) {
    const std::string pooled = layer("GlobalAveragePool", "classifier", {data});
    const std::string flat = layer("Flatten", "classifier", {pooled});
    const std::string scores =
        layer("Gemm", "classifier", with_weights("classifier", flat, {10, channels}),
              int_attribute("transB", 1));
    return layer("Softmax", "classifier", {scores}, int_attribute("axis", 1), result);
  }

  std::string graph(const std::string& name) const { return nodes_ + bytes(2, name) + weights_; }

 private:
  Names with_weights(std::string scope, const std::string& data, const Ints& dims) {
    std::ranges::replace(scope, '/', '.');
    const auto count = static_cast<int64_t>(element_count(dims).value_or(0));
    const double fan_in = static_cast<double>(count) / static_cast<double>(dims[0]);
    weights_ += initializer(scope + ".weight", kFloat, dims, bell(count, std::sqrt(2 / fan_in)));
    weights_ += initializer(scope + ".bias", kFloat, {dims[0]}, bell(dims[0], 0.05));
    return {data, scope + ".weight", scope + ".bias"};
  }

  // A sum of twelve uniform numbers, since <random>'s distributions differ between libraries.
  std::string bell(int64_t count, double deviation) {
    std::vector<float> numbers;
    while (std::ssize(numbers) < count) {
      double sum = -6;
      for (int term = 0; term < 12; ++term) {
        seed_ = seed_ * 48271 % 2147483647;
        sum += static_cast<double>(seed_) / 2147483647;
      }
      numbers.push_back(static_cast<float>(sum * deviation));
    }
    return raw_floats(numbers);
  }

  uint64_t seed_ = 20240229;
  std::string nodes_;
  std::string weights_;
};

Files convnet() {
  Network net;
  const std::string stem = net.conv_relu("stem", "image", {4, 3, 3}, 2);
  const std::string inner = net.conv_relu("block/conv1", stem, {4, 4, 3});
  const std::string sum =
      net.layer("Add", "block", {net.conv("block/conv2", inner, {4, 4, 3}), stem});
  net.classifier(net.layer("Relu", "block", {sum}), 4, "probabilities");
  return {{"convnet.onnx",
           model(net.graph("convnet") + input("image", tensor_type(kFloat, {1, 3, 32, 32})) +
                 output("probabilities", tensor_type(kFloat, {1, 10})))}};
}

Files showpiece() {
  Network net;
  const std::string stem = net.max_pool("stem", net.conv_relu("stem", "image", {12, 3, 3}, 2), 2);

  const std::string inner = net.conv_relu("residual/conv1", stem, {12, 12, 3});
  const std::string sum =
      net.layer("Add", "residual", {net.conv("residual/conv2", inner, {12, 12, 3}), stem});
  const std::string block = net.layer("Relu", "residual", {sum});

  const Names branches{
      net.conv("mixed/narrow", block, {8, 12, 1}),
      net.conv("mixed/wide", net.conv_relu("mixed/reduce", block, {8, 12, 1}), {16, 8, 3}),
      net.conv("mixed/project", net.max_pool("mixed", block, 1), {8, 12, 1})};
  const std::string mixed = net.layer(
      "Relu", "mixed", {net.layer("Concat", "mixed", branches, int_attribute("axis", 1))});

  net.classifier(mixed, 32, "classes");
  net.layer("Sigmoid", "mask", {net.conv("mask", mixed, {1, 32, 3})}, "", "mask");
  const std::string ends = input("image", tensor_type(kFloat, {1, 3, 96, 96})) +
                           output("classes", tensor_type(kFloat, {1, 10})) +
                           output("mask", tensor_type(kFloat, {1, 1, 24, 24}));
  return {{"sample.onnx",
           model(net.graph("sample") + ends,
                 bytes(6, "A small network to try netloupe on. Its weights are random."))}};
}

const Sample kConvnet("onnx", convnet);
const Sample kShowpiece("onnx", showpiece);

void write_chain(const std::string& path, uint32_t nodes, uint64_t weight_bytes) {
  SparseFile file;
  append_chain(file, nodes, weight_bytes);
  file.write(path);
}

const HeavySample kChain("onnx", write_chain);

}  // namespace

void append_chain(SparseFile& file, uint32_t nodes, uint64_t weight_bytes) {
  if (nodes == 0) fail("a chain needs a node");
  const uint64_t count = std::max<uint64_t>(1, weight_bytes / sizeof(float) / nodes);
  const uint64_t size = sizeof(float) * count;
  const Ints dims{static_cast<int64_t>(count)};
  const std::string ends =
      input("x0", tensor_type(kFloat, dims)) + output(cat("x", nodes), tensor_type(kFloat, dims));

  std::string chain;
  Names weight_heads;
  uint64_t graph_size = ends.size();
  for (uint32_t index = 0; index < nodes; ++index) {
    chain +=
        node("Mul", cat("mul", index), {cat("x", index), cat("w", index)}, {cat("x", index + 1)});
    const std::string start = tensor(cat("w", index), kFloat, dims, head(9, size));
    weight_heads.push_back(head(5, start.size() + size) + start);
    graph_size += weight_heads.back().size() + size;
  }

  file.append(model_header() + head(7, chain.size() + graph_size) + chain);
  for (uint32_t index = 0; index < nodes; ++index) {
    file.append(weight_heads[index]);
    file.append_weights(count, index + 1 == nodes);
  }
  file.append(ends + bytes(8, opset("", 17)));
}

}  // namespace netloupe::testing::onnx
